#include <fmt/format.h>

#include <unordered_set>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/suite.hpp"
#include "harness/suite/sweep.hpp"
#include "reference/fast/parallel.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

/// A misspelt `name` or `op` is reported as that, and not as a missing key.
void refuse_misspelt(const TomlFile& file, const toml::table& table, const std::string& wanted) {
  if (table.contains(wanted)) return;
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    const std::string hint = suggestion(name, {wanted});
    if (hint.back() == '?' || name == "operation")
      file.refuse(node, name, "unknown key; did you mean '" + wanted + "'?");
  }
}

/// Comments, white space and the order of keys do not count.
void add_to_hash(const toml::node& node, Hash& hash) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table)
      add_to_hash(value, hash.add(std::string(key.str()) + '='));
  } else if (const toml::array* list = node.as_array()) {
    for (const toml::node& element : *list) add_to_hash(element, hash.add(std::string("[")));
  } else if (const auto* real = node.as_floating_point()) {
    hash.add(fmt::format("{:.17g}", real->get()));
  } else {
    hash.add(text_of(value_in(node)));
  }
  hash.add(std::string(";"));
}

std::shared_ptr<const CaseTable> describe_table(const TomlFile& file, const CaseFile& origin,
                                                const toml::table& table) {
  refuse_misspelt(file, table, "name");
  if (!table.contains("op") && !table.contains("formula")) {
    for (const char* key : {"op", "formula"}) refuse_misspelt(file, table, key);
  }
  CaseTable described{origin, file.text(table, "name"), table.source().begin.line, {}};
  for (const toml::table* scope : {&file.root(), &table}) {
    for (const std::string& label : file.texts(*scope, "labels")) described.labels.insert(label);
    described.if_offered = file.flag(*scope, "if_offered", described.if_offered);
  }
  Hash hash;
  add_to_hash(table, hash.add(origin.path.stem().string()));
  described.fingerprint = fmt::format("{:016x}", hash.value());
  return std::make_shared<const CaseTable>(std::move(described));
}

void expand(const TomlFile& file, const toml::table& table, const Sweep& sweep,
            const std::shared_ptr<const CaseTable>& described, std::vector<NamedCase>& cases) {
  const std::string prefix = described->id_prefix();
  std::unordered_set<std::string> ids;
  for (std::size_t i = 0; i < static_cast<std::size_t>(sweep.size()); ++i) {
    Sweep::Point point = sweep.point(i);
    std::string id = prefix + parameter_id(point.content) + point.op_suffix;
    if (ids.insert(id).second) {
      cases.push_back({std::move(id), std::move(point.content), described});
    } else if (!point.may_repeat) {
      file.refuse(table, described->name,
                  "a list holds the same value twice, which gives " + id + " twice");
    }
  }
}

}  // namespace

std::string CaseTable::id_prefix() const {
  return file.id + "/" + id_part(name) + "/";
}

std::vector<NamedCase> parse_cases(std::string_view content, const CaseFile& file,
                                   const TableFilter& is_wanted) {
  const TomlFile toml(content, file.path);
  toml.allow_only(toml.root(), {"case", "labels", "if_offered"});
  const std::vector<const toml::table*> tables = toml.tables("case");
  if (tables.empty()) throw InputError(file.path, 1, "holds no [[case]]");

  std::vector<std::tuple<Sweep, const toml::table*, std::shared_ptr<const CaseTable>>> sweeps;
  std::map<std::string, std::size_t> lines_by_name;
  double total = 0;
  for (const toml::table* table : tables) {
    const auto described = describe_table(toml, file, *table);
    if (const auto [first, is_new] = lines_by_name.emplace(described->name, described->line);
        !is_new) {
      toml.refuse(*table->get("name"), "name",
                  fmt::format("duplicate name '{}', first used by the case on line {}",
                              described->name, first->second));
    }
    if (is_wanted && !is_wanted(*described)) continue;
    total += std::get<Sweep>(sweeps.emplace_back(Sweep(toml, *table), table, described)).size();
    if (total > kMaxCasesPerFile) {
      toml.refuse(*table, described->name,
                  fmt::format("with this sweep the file has {:.0f} cases; the limit is {}", total,
                              kMaxCasesPerFile));
    }
  }
  std::vector<NamedCase> cases;
  for (const auto& [sweep, table, described] : sweeps)
    expand(toml, *table, sweep, described, cases);
  return cases;
}

std::vector<NamedCase> read_cases(const CaseFile& file, const TableFilter& is_wanted) {
  return parse_cases(read_file(file.path, TomlFile::kMaxBytes), file, is_wanted);
}

std::vector<FutureCases> read_each(const std::vector<CaseFile>& files, bool are_shipped,
                                   const TableFilter& is_wanted) {
  std::vector<FutureCases> read;
  read.reserve(files.size());
  for (const CaseFile& file : files)
    read.push_back(std::async(std::launch::deferred, read_cases, file, is_wanted));
  // A user's files would push each other's matrices out of the cache.
  if (are_shipped) fast::parallel_for(read.size(), [&](std::size_t i) { read[i].wait(); });
  return read;
}

}  // namespace vclcheck
