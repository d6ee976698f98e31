#include "harness/suite/operation_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <mutex>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/suite/case_writer.hpp"
#include "reference/formula/inference.hpp"

namespace vclcheck {
namespace {

const Operation& kept_operation(formula::Definition definition) {
  static std::mutex mutex;
  static std::map<std::string, Operation> known;
  const std::string key =
      fmt::format("{}\n{}\n{}", definition.origin, definition.name, definition_text(definition));
  const std::lock_guard lock(mutex);
  if (known.count(key) == 0)
    known[key] =
        formula::operation_for(std::make_shared<const formula::Checked>(std::move(definition)));
  return known.at(key);
}

/// In the order of the file.
std::vector<std::pair<std::string, const toml::node*>> entries_of(const TomlFile& file,
                                                                  const toml::table& table,
                                                                  const std::string& key,
                                                                  const char* example) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  if (!table.contains(key)) return entries;
  if (!table[key].is_table())
    file.refuse(*table.get(key), key, std::string("must be like ") + example);
  for (const auto& [name, node] : *table[key].as_table()) entries.emplace_back(name.str(), &node);
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

std::string size_in(const TomlFile& file, const toml::node& node, const std::string& key) {
  const std::optional<std::int64_t> number = node.value_exact<std::int64_t>();
  if (number && *number >= 1 && *number <= static_cast<std::int64_t>(kMaxElements))
    return std::to_string(*number);
  if (!formula::is_name(node.value_or(std::string())))
    file.refuse(node, key,
                fmt::format("a size is a name in quotes, or a number from 1 to {}", kMaxElements));
  return node.value_or(std::string());
}

std::string size_text(const std::string& size) {
  return formula::is_fixed(size) ? size : toml_text(size);
}

std::string name_of_operation(const TomlFile& file) {
  const toml::node* node = file.root().get("name");
  std::string name =
      node != nullptr ? file.text(file.root(), "name") : file.path().stem().stem().string();
  if (!formula::is_name(boost::replace_all_copy(name, "-", "_")) || name.size() > 60 ||
      name == formula::kInline)
    file.refuse(node != nullptr ? *node : file.root(), "name",
                "must be up to 60 letters, digits, _ and -, and not \"formula\"");
  return name;
}

}  // namespace

bool is_operation_file(const std::string& path) {
  return boost::iends_with(path, ".op.toml");
}

bool is_formula(const std::string& word) {
  return !boost::iends_with(word, ".toml") &&
         word.find_first_of(" +-*/@()<>=.") != std::string::npos;
}

void load_shipped_operations() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::error_code not_installed;
    for (const auto& entry :
         fs::directory_iterator(installation::cases() / "formulas", not_installed)) {
      if (is_operation_file(entry.path()) && entry.path().filename().string()[0] != '.')
        enter_operation(
            parse_operation(read_file(entry.path(), TomlFile::kMaxBytes), entry.path()));
    }
  });
}

const Operation& operation_for(const std::string& op, const fs::path& folder) {
  load_shipped_operations();
  if (is_formula(op))
    throw CaseError("op",
                    "names an operation or a *.op.toml file; for a formula, the key is `formula`");
  if (!boost::iends_with(op, ".toml")) return operation_named(op);
  if (!is_operation_file(op))
    throw CaseError("op", "the name of an operation's file ends in .op.toml");
  std::string content;
  try {
    content = read_file(folder / op, TomlFile::kMaxBytes);
  } catch (const InputError& error) {
    throw CaseError("op", error.what());
  }
  return parse_operation(content, folder / op);
}

const Operation& parse_operation(std::string_view content, const fs::path& path) {
  const TomlFile file(content, path);
  const toml::table& root = file.root();
  file.allow_only(root, {"name", "summary", "formula", "operands", "scalars", "sizes"});
  formula::Definition definition = definition_in(file, root);
  definition.name = name_of_operation(file);
  if (root.contains("summary")) definition.summary = file.text(root, "summary");
  definition.origin = path;
  if (!root.contains("operands"))
    file.refuse(root, "operands", R"(is missing; it is like { x = ["m", "n"] })");
  try {
    return kept_operation(std::move(definition));
  } catch (const formula::Mistake& mistake) {
    refuse_formula(file, root, mistake);
  } catch (const CaseError& error) {
    const toml::node* node = root.at_path(error.key).node();
    file.refuse(node != nullptr ? *node : root, error.key, error.what());
  }
}

formula::Definition definition_in(const TomlFile& file, const toml::table& table) {
  formula::Definition definition;
  definition.text = file.text(table, "formula");
  for (const auto& [name, node] : entries_of(file, table, "operands", R"({ x = ["m", "n"] })")) {
    formula::Dims& dims = definition.operands.emplace_back(name, formula::Dims()).second;
    for (const toml::node* size : one_or_many(*node))
      dims.push_back(size_in(file, *size, "operands." + name));
  }
  for (const auto& [name, node] : entries_of(file, table, "scalars", "{ epsilon = 1e-6 }")) {
    if (!node->is_number() && !node->is_boolean())
      file.refuse(*node, "scalars." + name, "its default must be a number, true or false");
    definition.scalars.emplace_back(name, value_in(*node));
  }
  for (const auto& [name, node] : entries_of(file, table, "sizes", R"({ m = 1, k = "n" })"))
    definition.sizes[name] = size_in(file, *node, "sizes." + name);
  return definition;
}

std::string definition_text(const formula::Definition& definition) {
  std::string text = "formula = " + toml_text(definition.text) + '\n';
  std::vector<std::string> entries;
  const auto add_table = [&](const char* key) {
    if (!entries.empty()) text += fmt::format("{} = {{ {} }}\n", key, fmt::join(entries, ", "));
    entries.clear();
  };
  for (auto [name, dims] : definition.operands) {
    std::transform(dims.begin(), dims.end(), dims.begin(), size_text);
    entries.push_back(name + " = " + formula::dims_text(dims));
  }
  add_table("operands");
  for (const auto& [name, fallback] : definition.scalars) {
    if (fallback) entries.push_back(name + " = " + toml_value(*fallback));
  }
  add_table("scalars");
  for (const auto& [name, size] : definition.sizes)
    entries.push_back(name + " = " + size_text(size));
  add_table("sizes");
  return text;
}

const Operation& inline_operation(formula::Definition definition,
                                  const std::map<std::string, Source>& sources, bool has_m) {
  return kept_operation(formula::with_inferred_shapes(std::move(definition), sources, has_m));
}

const Operation& inline_operation(formula::Definition definition, bool has_m) {
  std::map<std::string, Source> sources;
  for (const std::string& name : formula::parse(definition.text).names) {
    if (definition.declares(name) || name == "m" || name == "n") continue;
    if (name == "alpha" || name == "beta" || name == "epsilon") {
      definition.scalars.emplace_back(name, std::nullopt);
    } else {
      sources[name] = Generated{};
    }
  }
  return inline_operation(std::move(definition), sources, has_m);
}

void refuse_formula(const TomlFile& file, const toml::table& table,
                    const formula::Mistake& mistake) {
  const std::string text = file.text(table, "formula");
  const toml::source_region& region = table.get("formula")->source();
  const std::string rest = text.substr(std::min(mistake.at, text.size()));
  const auto lines_after = static_cast<std::size_t>(std::count(rest.begin(), rest.end(), '\n'));
  throw InputError(
      file.path(),
      std::max<std::size_t>(region.end.line, region.begin.line + lines_after) - lines_after,
      "formula: " + formula::mistake_text(mistake, text));
}

}  // namespace vclcheck
