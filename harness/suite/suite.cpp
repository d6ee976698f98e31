#include "harness/suite/suite.hpp"

#include <boost/algorithm/string.hpp>

#include "harness/suite/case_id.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    // Editors' leftovers and the reproducers of earlier runs are no cases.
    if (name.front() == '.' || name == "vclcheck-out") {
      entry.disable_recursion_pending();
    } else if (boost::iends_with(name, ".toml") && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// A file's path, of which the last `depth` parts make its id.
struct Naming {
  std::vector<std::string> parts;
  std::size_t depth = 1;

  explicit Naming(const fs::path& file) {
    for (const fs::path& part : fs::canonical(fs::absolute(file).parent_path()).relative_path()) {
      parts.push_back(id_part(part));
    }
    const auto root = std::find(parts.rbegin(), parts.rend(), "cases");
    if (root != parts.rend()) depth += static_cast<std::size_t>(root - parts.rbegin());
    parts.push_back(id_part(file.stem()));
  }

  [[nodiscard]] std::string id() const {
    return boost::join(std::vector(parts.end() - static_cast<std::ptrdiff_t>(depth), parts.end()),
                       "/");
  }
};

/// Files that would share an id take on the names of their folders until they differ.
void assign_ids(std::vector<CaseFile>& files) {
  std::vector<Naming> namings;
  namings.reserve(files.size());
  for (const CaseFile& file : files) namings.emplace_back(file.path);
  for (bool grown = true; grown;) {
    grown = false;
    std::map<std::string, int> uses;
    for (std::size_t i = 0; i < files.size(); ++i) ++uses[files[i].id = namings[i].id()];
    for (Naming& naming : namings) {
      if (uses[naming.id()] == 1 || naming.depth == naming.parts.size()) continue;
      ++naming.depth;
      grown = true;
    }
  }
}

bool has_any_label(const NamedCase& c, const std::vector<std::string>& labels) {
  return std::any_of(labels.begin(), labels.end(),
                     [&](const std::string& label) { return c.table->labels.count(label) != 0; });
}

template <typename Predicate>
void keep_only(std::vector<NamedCase>& cases, Predicate keep) {
  cases.erase(std::remove_if(cases.begin(), cases.end(), std::not_fn(keep)), cases.end());
}

void apply_labels_and_filters(std::vector<NamedCase>& cases, const CaseSelection& selection) {
  for (const std::string& label : selection.labels) {
    if (std::none_of(cases.begin(), cases.end(),
                     [&](auto& c) { return has_any_label(c, {label}); })) {
      throw InputError("--label " + label + " matches no case");
    }
  }
  keep_only(cases, [&](const NamedCase& c) {
    return (selection.labels.empty() || has_any_label(c, selection.labels)) &&
           !has_any_label(c, selection.excluded_labels);
  });
  for (const std::string& filter : selection.filters) {
    if (std::none_of(cases.begin(), cases.end(),
                     [&](auto& c) { return glob_matches(filter, c.id); })) {
      throw InputError("--filter " + filter +
                       " matches no case; it must match a whole id, as `vclcheck list` shows them");
    }
  }
  keep_only(cases, [&](const NamedCase& c) { return any_glob_matches(selection.filters, c.id); });
}

}  // namespace

std::vector<CaseFile> find_case_files(const std::vector<fs::path>& paths) {
  std::vector<CaseFile> files;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    if (!fs::exists(path)) throw InputError(path, 0, "there is no such file or folder");
    for (const fs::path& file : fs::is_directory(path) ? files_below(path) : std::vector{path}) {
      if (file.filename() != "known-issues.toml" &&
          seen.insert(fs::weakly_canonical(file)).second) {
        files.push_back({file, ""});
      }
    }
  }
  if (files.empty()) throw InputError(paths.at(0), 0, "holds no case file (*.toml)");
  assign_ids(files);
  return files;
}

std::vector<NamedCase> select_cases(CaseSelection selection) {
  if (selection.paths.empty()) {
    selection.paths = {installation::cases()};
    if (!contains(selection.labels, "large")) selection.excluded_labels.emplace_back("large");
  }
  std::vector<NamedCase> cases;
  for (CaseFile& file : find_case_files(selection.paths)) {
    if (!selection.file_id.empty()) file.id = selection.file_id;
    std::vector<NamedCase> more = read_cases(file);
    std::move(more.begin(), more.end(), std::back_inserter(cases));
  }
  apply_labels_and_filters(cases, selection);
  // By id, so that a case keeps its shard whatever else is selected, and on every machine.
  keep_only(cases, [&](const NamedCase& c) {
    return Hash().add(c.id).value() % selection.shard.count + 1 == selection.shard.index;
  });
  return cases;
}

}  // namespace vclcheck
