#include "harness/suite/suite.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/operation_file.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

/// Whether it still lies where `run` or `shrink` wrote it. One that was moved is a case to keep.
bool is_left_by_a_run(const fs::path& file) {
  if (file.filename() != "case.toml") return false;
  const std::string name = file.parent_path().filename();
  if (glob_matches(R"(shrunk-????????-??????-*)", name)) return true;
  const fs::path run = file.parent_path().parent_path();
  const bool is_numbered = boost::all(name.substr(0, name.find('-')), boost::is_digit());
  return is_numbered && (fs::exists(run / kJournalName) ||
                         glob_matches(R"(run-????????-??????-*)", run.filename().string()));
}

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::vector<fs::path> reproducers;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    // Editors' leftovers and the reproducers of earlier runs are no cases.
    if (name.front() == '.' || name == "vclcheck-out" || name == "known-issues") {
      entry.disable_recursion_pending();
    } else if (boost::iends_with(name, ".toml") && !is_library_file(name) && !is_host_file(name) &&
               !is_operation_file(name) && !entry->is_directory()) {
      (entry.depth() > 0 && is_left_by_a_run(entry->path()) ? reproducers : files)
          .push_back(entry->path());
    }
  }
  if (files.empty()) files = std::move(reproducers);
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

bool has_labels_of(const CaseSelection& selection, const CaseTable& table) {
  const auto has_any = [&](const std::vector<std::string>& labels) {
    return std::any_of(labels.begin(), labels.end(),
                       [&](const std::string& label) { return table.labels.count(label) != 0; });
  };
  return (selection.labels.empty() || has_any(selection.labels)) &&
         !has_any(selection.excluded_labels);
}

/// False only if none of its cases can be selected.
bool may_select(const CaseSelection& selection, const CaseTable& table) {
  const std::string prefix = table.id_prefix();
  const auto may_match = [&](const std::string& filter) {
    const std::string plain = filter.substr(0, filter.find_first_of("*?"));
    return boost::starts_with(prefix, plain) || boost::starts_with(plain, prefix);
  };
  const std::vector<std::string>& filters = selection.filters;
  return has_labels_of(selection, table) &&
         (filters.empty() || std::any_of(filters.begin(), filters.end(), may_match));
}

template <typename Predicate>
void keep_only(std::vector<NamedCase>& cases, Predicate keep) {
  cases.erase(std::remove_if(cases.begin(), cases.end(), std::not_fn(keep)), cases.end());
}

void apply_labels_and_filters(std::vector<NamedCase>& cases, const CaseSelection& selection,
                              std::set<std::string> known) {
  for (const NamedCase& c : cases) known.insert(c.table->labels.begin(), c.table->labels.end());
  for (const std::string& label : selection.labels) {
    if (known.count(label) != 0) continue;
    throw InputError("--label " + label + " matches no case" +
                     (known.empty() ? "" : suggestion(label, {known.begin(), known.end()})));
  }
  keep_only(cases, [&](const NamedCase& c) { return has_labels_of(selection, *c.table); });
  for (const std::string& filter : selection.filters) {
    if (std::none_of(cases.begin(), cases.end(),
                     [&](auto& c) { return glob_matches(filter, c.id); })) {
      throw InputError("--filter " + filter +
                       " matches no case; it must match a whole id, as `vclcheck list` shows them");
    }
  }
  keep_only(cases, [&](const NamedCase& c) { return any_glob_matches(selection.filters, c.id); });
}

std::vector<const Literal*> literals_of(const Case& c) {
  std::vector<const Literal*> literals;
  if (c.expect) literals.push_back(&*c.expect);
  for (const auto& source : c.sources) {
    if (const auto* literal = std::get_if<Literal>(&source.second)) literals.push_back(literal);
  }
  return literals;
}

std::vector<fs::path> files_read_for(const std::vector<CaseFile>& found,
                                     const std::vector<NamedCase>& cases) {
  std::set<std::string> files;
  for (const CaseFile& file : found) files.insert(file.path.native());
  for (const NamedCase& named : cases) {
    if (const auto& formula = named.content.operation->formula) files.insert(formula->origin);
    for (const Literal* literal : literals_of(named.content)) files.insert(literal->origin);
  }
  files.erase("");
  return {files.begin(), files.end()};
}

/// The same for any order of the cases.
std::string hash_of_ids(const std::vector<NamedCase>& cases) {
  std::uint64_t sum = 0;
  for (const NamedCase& named : cases) sum += Hash().add(named.id).value();
  return fmt::format("{:016x}", sum);
}

}  // namespace

bool is_host_file(const std::string& path) {
  return boost::iends_with(path, ".host.toml");
}

bool is_library_file(const std::string& path) {
  return boost::iends_with(path, ".library.toml");
}

std::vector<CaseFile> find_case_files(const std::vector<fs::path>& paths) {
  std::vector<CaseFile> files;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    if (!fs::exists(path)) throw InputError(path, 0, "there is no such file or folder");
    if (is_host_file(path.string()))
      throw InputError(path, 0, "describes a machine; name it with --on");
    if (is_library_file(path.string()))
      throw InputError(path, 0, "is no case file; name it with --library");
    if (is_operation_file(path.string()))
      throw InputError(path, 0, "is no case file; name it as a case's op, or with hunt --op");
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

Suite select_cases(CaseSelection selection,
                   const std::function<void(std::vector<NamedCase>&)>& extend) {
  std::set<std::string> labels;
  std::mutex labelling;
  TableFilter is_wanted;
  const bool are_shipped = selection.paths.empty();
  if (are_shipped) {
    selection.paths = {installation::cases()};
    if (!contains(selection.labels, "large")) selection.excluded_labels.emplace_back("large");
    // A user's files are checked whole. Ours are known to be right, and take a while.
    is_wanted = [&](const CaseTable& table) {
      const std::lock_guard lock(labelling);
      labels.insert(table.labels.begin(), table.labels.end());
      return extend || may_select(selection, table);
    };
  }
  std::vector<NamedCase> cases;
  std::vector<CaseFile> found = find_case_files(selection.paths);
  for (CaseFile& file : found) {
    if (!selection.file_id.empty()) file.id = selection.file_id;
  }
  for (FutureCases& read : read_each(found, are_shipped, is_wanted)) {
    std::vector<NamedCase> more = read.get();
    std::move(more.begin(), more.end(), std::back_inserter(cases));
  }
  std::vector<fs::path> files = files_read_for(found, cases);
  if (extend) extend(cases);
  apply_labels_and_filters(cases, selection, std::move(labels));
  std::string hash = hash_of_ids(cases);
  // By id, so that a case keeps its shard whatever else is selected, and on every machine.
  keep_only(cases, [&](const NamedCase& c) {
    return Hash().add(c.id).value() % selection.shard.count + 1 == selection.shard.index;
  });
  return {std::move(cases), std::move(files), std::move(hash), selection.shard};
}

}  // namespace vclcheck
