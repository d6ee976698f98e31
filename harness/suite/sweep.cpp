#include "harness/suite/sweep.hpp"

#include <fmt/format.h>

#include <numeric>

#include "harness/base/text.hpp"
#include "harness/suite/literals.hpp"
#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

/// The key of the dimension that stands in for a missing `type`.
constexpr const char* kDefaultType = "";

void assign(Case& c, const std::string& owner, const std::string& key, const Value& value) {
  if (owner == "tolerance") {
    c.tolerance = tolerance_of(key, value);
  } else if (!owner.empty()) {
    auto& generated = std::get<Generated>(c.sources.at(owner));
    if (key == "gen") {
      generated.generator = text_of(value);
    } else {
      generated.parameters.values[key] = value;
    }
  } else if (key == "type") {
    c.type = type_named(text_of(value));
  } else if (key == kDefaultType) {
    c.type = c.operation->types.at(static_cast<std::size_t>(std::get<std::int64_t>(value)));
  } else {
    c.parameters.values[key] = value;
  }
}

/// For m, n and k, which are sizes unless they hold a generator, a file or a matrix.
bool is_operand_key(const toml::node& node) {
  const std::vector<const toml::node*> values = one_or_many(node);
  return !values.empty() && !values[0]->is_integer();
}

}  // namespace

Sweep::Sweep(const TomlFile& file, const toml::table& table) : file_(file), table_(table) {
  read_operations();
  if (table.contains("type")) {
    add_dimension("", "type", *table.get("type"));
  } else {
    dimensions_.push_back({"", kDefaultType, {std::int64_t{0}, std::int64_t{1}}});
  }
  for (const auto& [toml_key, node] : table) {
    const std::string key(toml_key.str());
    if (key == "name" || key == "labels" || key == "op" || key == "type" || key == "if_offered" ||
        key == "sweep" || (formula_ && contains(kDefinitionKeys, key)))
      continue;
    if (key == "types") {
      add_types(node);
    } else if (key == "expect") {
      fixed_.expect = read_literal(file, key, node);
    } else if (key == "tolerance") {
      add_tolerance(node);
    } else if (!is_operand(key)) {
      add_dimension("", key, node);
    } else if (node.is_table() && node.as_table()->contains("gen")) {
      fixed_.sources[key] = Generated{};
      for (const auto& [inner, value] : *node.as_table())
        add_dimension(key, std::string(inner.str()), value);
    } else {
      fixed_.sources[key] = read_literal(file, key, node);
    }
  }
  if (const toml::node* sweep = table.get("sweep")) choose_pairs(*sweep);
}

void Sweep::choose_pairs(const toml::node& node) {
  constexpr std::size_t kMostValues = 600;
  if (node.value<std::string>() == "all") return;
  if (node.value<std::string>() != "pairs")
    file_.refuse(node, "sweep", R"(must be "all" or "pairs")");
  // A key with one value must not change which points are chosen.
  std::stable_partition(dimensions_.begin(), dimensions_.end(),
                        [](const Dimension& dimension) { return dimension.values.size() > 1; });
  std::vector<std::size_t> sizes;
  for (const Dimension& dimension : dimensions_) {
    if (dimension.values.size() > 1) sizes.push_back(dimension.values.size());
  }
  if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) > kMostValues)
    file_.refuse(node, "sweep",
                 fmt::format("pairs takes lists of at most {} values together", kMostValues));
  if (sizes.size() > 2) pairs_ = covering_pairs(sizes);
}

Picks Sweep::picks_of(std::size_t index) const {
  Picks picks = pairs_.empty() ? Picks() : pairs_[index];
  picks.resize(dimensions_.size());
  for (std::size_t i = picks.size(); pairs_.empty() && i-- > 0;) {
    picks[i] = index % dimensions_[i].values.size();
    index /= dimensions_[i].values.size();
  }
  return picks;
}

void Sweep::read_operations() {
  if (table_.contains("formula")) return read_formula();
  const toml::node* const named = table_.get("op");
  if (named == nullptr) file_.refuse(table_, "op", "is missing");
  try {
    for (const toml::node* op : one_or_many(*named))
      operations_.push_back(&operation_for(text_of(value_in(*op)), file_.path().parent_path()));
  } catch (const CaseError& error) {
    file_.refuse(*named, error.key, error.what());
  }
  if (operations_.empty()) file_.refuse(*named, "op", "is an empty list, so nothing would run");
}

/// A name in the formula is a scalar if the case gives it one number, and else an operand.
void Sweep::read_formula() try {
  if (table_.contains("op"))
    file_.refuse(*table_.get("op"), "op", "a case has an op or a formula, but not both");
  formula::Definition& definition = formula_.emplace(definition_in(file_, table_));
  operations_ = {&operation_named(formula::kInline)};
  for (const auto& operand : definition.operands) formula_operands_.insert(operand.first);
  for (const std::string& name : formula::parse(definition.text).names) {
    const toml::node* const node = table_.get(name);
    if (node == nullptr || definition.declares(name) ||
        (contains(kSizeKeys, name) && !is_operand_key(*node)))
      continue;
    if (node->is_number() || node->is_boolean()) {
      definition.scalars.emplace_back(
          name, node->is_boolean() ? std::optional<Value>(false) : std::nullopt);
    } else {
      formula_operands_.insert(name);
    }
  }
} catch (const formula::Mistake& mistake) {
  refuse_formula(file_, table_, mistake);
}

bool Sweep::is_operand(const std::string& key) const {
  return formula_operands_.count(key) != 0 ||
         std::any_of(operations_.begin(), operations_.end(),
                     [&](const Operation* op) { return op->has_operand(key); });
}

void Sweep::add_types(const toml::node& node) {
  if (!node.is_table())
    file_.refuse(node, "types",
                 R"(must be like { a = "e4m3", result = "f32" }; the case's own is `type`)");
  for (const auto& [operand, type] : *node.as_table())
    add_dimension("", contract::type_key(operand.str()), type);
}

void Sweep::add_dimension(const std::string& owner, const std::string& key,
                          const toml::node& node) {
  const std::string path = owner.empty() ? key : owner + "." + key;
  if (key.empty()) file_.refuse(node, path, "a key must have a name");
  Dimension dimension{owner, key, {}};
  for (const toml::node* element : one_or_many(node))
    dimension.values.push_back(value_in(*element));
  if (dimension.values.empty()) file_.refuse(node, path, "is an empty list, so nothing would run");
  dimensions_.push_back(std::move(dimension));
}

void Sweep::add_tolerance(const toml::node& node) {
  const toml::table* table = node.as_table();
  if (table != nullptr) file_.allow_only(*table, {"rel", "abs", "ulp", "ratio"}, "tolerance.");
  if (table == nullptr || table->size() != 1) {
    file_.refuse(node, "tolerance",
                 "must be like { rel = 1e-6 }, with one of rel, abs, ulp and ratio");
  }
  for (const auto& [measure, limit] : *table)
    add_dimension("tolerance", std::string(measure.str()), limit);
}

double Sweep::size() const {
  auto points = static_cast<double>(operations_.size());
  if (!pairs_.empty()) return points * static_cast<double>(pairs_.size());
  for (const Dimension& dimension : dimensions_)
    points *= static_cast<double>(dimension.values.size());
  return points;
}

// With mode = ["exact", "relative"], epsilon belongs to the relative points alone.
bool Sweep::drop_what_applies_elsewhere(Case& c) const {
  bool dropped = false;
  for (const Parameter& parameter : c.operation->parameters) {
    const Value& needed = parameter.only_with_value;
    for (const Dimension& dimension : dimensions_) {
      if (dimension.owner.empty() && dimension.key == parameter.only_with_name &&
          contains(dimension.values, needed) && c.parameters.values.at(dimension.key) != needed) {
        dropped = c.parameters.values.erase(parameter.name) != 0 || dropped;
      }
    }
  }
  return dropped;
}

void Sweep::check_values_once(const Case& c) const {
  std::string use(name_of(c.type));
  if (c.parameters.has("symmetrize") && c.parameters.flag("symmetrize")) use += " symmetrized";
  for (const Slot& slot : c.operation->signature(c).operands) {
    use += fmt::format(" {}{}{}", static_cast<int>(slot.needs), slot.sparse,
                       name_of(slot.type.value_or(c.type)));
  }
  if (checked_uses_.insert(use).second) check_values(c);
}

Sweep::Point Sweep::point(std::size_t index) const {
  try {
    Case written = fixed_;
    const std::size_t each = static_cast<std::size_t>(size()) / operations_.size();
    written.operation = operations_[index / each];
    const Picks picks = picks_of(index % each);
    for (std::size_t i = 0; i < picks.size(); ++i)
      assign(written, dimensions_[i].owner, dimensions_[i].key, dimensions_[i].values[picks[i]]);
    const bool is_first = written.operation == operations_[0];
    if (formula_)
      written.operation =
          &inline_operation(*formula_, written.sources, written.parameters.has("m"));
    const bool may_repeat = drop_what_applies_elsewhere(written);
    Point result{resolved(written), is_first ? "" : ".op-" + written.operation->name, may_repeat};
    check_values_once(result.content);
    return result;
  } catch (const formula::Mistake& mistake) {
    refuse_formula(file_, table_, mistake);
  } catch (const CaseError& error) {
    const toml::node* node = table_.get(error.key);
    if (node == nullptr) node = table_.at_path(error.key).node();
    file_.refuse(node != nullptr ? *node : table_, error.key, error.what());
  }
}

}  // namespace vclcheck
