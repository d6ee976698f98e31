#include "harness/targets/own/entries.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "harness/base/text.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/packing.hpp"

// Each lack ends the sentence "mine has no gemm ...", and is empty if there is none.
namespace vclcheck::own {
namespace {

bool receives_operand(const Entry& entry, const std::string& name) {
  return entry.receives(name) || entry.receives(name + ".values");
}

bool uses_size(const Slot& slot, const std::string& size) {
  return contains(slot.shape.dims(), size);
}

/// The entry's own default. An equal formula may have another.
std::optional<Value> assumed_value(const Entry& entry, const Parameter& parameter, const Case& c) {
  for (const Parameter& own : entry.operation->parameters) {
    if (own.name == parameter.name && own.fallback) return default_in(c, own);
  }
  const Parameters& usual = c.operation->prepare.for_case(c).defaults;
  return usual.has(parameter.name) ? std::optional(usual.values.at(parameter.name)) : std::nullopt;
}

std::string lack_in_types(const Entry& entry, const Case& c) {
  Case own = c;
  own.parameters = entry.own_types;
  std::vector<std::string> names{contract::kResult};
  for (const auto& source : c.sources) names.push_back(source.first);
  for (const std::string& name : names) {
    if (type_of(own, name) != type_of(c, name))
      return "with " + name + " in " + std::string(name_of(type_of(c, name)));
  }
  return "";
}

std::string lack_in_shapes(const Entry& entry, const Case& c) {
  if (!c.operation->formula) return "";
  for (const auto& [name, dims] : c.operation->formula->operands) {
    const formula::Dims* own = entry.operation->formula->operand(name);
    // A program sees the shapes of its arrays.
    if (entry.kernel && (own == nullptr || *own != dims))
      return "with " + name + " of the shape " + formula::dims_text(dims);
  }
  return "";
}

/// What the code is not told must be as it would assume.
std::string lack_in_parameters(const Entry& entry, const Case& c) {
  const std::vector<std::string>& outputs = c.operation->further_outputs;
  const bool reports_all =
      std::all_of(outputs.begin(), outputs.end(), [&](auto& name) { return entry.receives(name); });
  std::vector<Condition> conditions = entry.where;
  for (const Parameter& parameter : c.operation->parameters) {
    const std::string& name = parameter.name;
    // A program sees sizes in its arrays.
    const bool is_seen = !entry.kernel && parameter.role == Parameter::Role::Size;
    if (!c.parameters.has(name) || entry.knows(name) || is_seen || parameter.is_incidental ||
        parameter.role == Parameter::Role::Placement || is_type_parameter(parameter))
      continue;
    if (const std::optional<Value> assumed = assumed_value(entry, parameter, c)) {
      conditions.push_back({name, {*assumed}});
    } else if (!reports_all || (c.operation->formula && parameter.role != Parameter::Role::Size)) {
      return "with " + name;
    }
  }
  return breach_of(conditions, c.parameters);
}

std::string lack_in_sizes(const Entry& entry, const Case& c, const std::vector<Slot>& slots) {
  for (const auto& [name, fallback] : entry.operation->size_defaults) {
    const std::string& size = name;
    const bool is_used =
        std::any_of(slots.begin(), slots.end(), [&](auto& slot) { return uses_size(slot, size); });
    if (!is_used && entry.receives(size)) return "without " + size;
    if (is_used && !entry.knows(size) &&
        c.parameters.count(size) != size_named(fallback, c.parameters))
      return std::string("where ").append(size).append(" differs from ").append(fallback);
  }
  return "";
}

/// Whether having this operand makes it another variant of the operation, such as an update.
bool picks_a_variant(const Case& c, const std::string& operand) {
  return c.operation->prepare.for_case(c).defaults.has(contract::given(operand));
}

/// An operand that the code does not get by name may come in `result`.
bool can_come_in_result(const Entry& entry, const Case& c, const Signature& signature,
                        const Slot& slot) {
  const Shape& shape = signature.result.value_or(slot.shape);
  if (!entry.receives(contract::kResult) || slot.sparse || shape.rows != slot.shape.rows ||
      shape.cols != slot.shape.cols)
    return false;
  if (!picks_a_variant(c, slot.name)) return true;
  // Only sizes that no other operand has can show that the code means this variant.
  bool has_own_size = false;
  for (const std::string& size : {slot.shape.rows, slot.shape.cols}) {
    const auto users = std::count_if(signature.operands.begin(), signature.operands.end(),
                                     [&](const Slot& other) { return uses_size(other, size); });
    if (users > 1 || size.empty()) continue;
    if (!entry.knows(size)) return false;
    has_own_size = true;
  }
  return has_own_size;
}

/// As c does for a product with beta = 0.
bool only_holds_old_values(Case c, const std::string& operand) {
  if (picks_a_variant(c, operand)) return false;
  c.sources[operand] = Generated{};
  const Signature signature = c.operation->signature(c);
  return signature.in_place && signature.operands.back().name == operand;
}

std::string lack_in_operands(const Entry& entry, const Case& c, const Signature& signature) {
  bool result_is_taken = false;
  for (const Slot& slot : signature.operands) {
    if (receives_operand(entry, slot.name)) continue;
    if (result_is_taken || !can_come_in_result(entry, c, signature, slot))
      return "with " + slot.name;
    result_is_taken = true;
  }
  for (const std::string& name : c.operation->operands) {
    if (receives_operand(entry, name) && !c.has(name) && !only_holds_old_values(c, name))
      return "without " + name;
  }
  return "";
}

std::string lack_in_placement(const Entry& entry, const Case& c) {
  const Wish wish = wish_of(c.parameters, 0);
  const bool takes_gaps = std::any_of(entry.received.begin(), entry.received.end(), [](auto& name) {
    return boost::ends_with(name, ".ld") || boost::ends_with(name, ".inc");
  });
  if ((wish.view != View::Full || wish.odd_lead) && !takes_gaps) return "with views";
  Parameters rest = c.parameters;
  if (entry.kernel) rest.values.erase(kPastBytes);
  std::string lack = lack_in_layout(rest, {});
  if (lack.empty()) lack = lack_in_calling(rest, {});
  return lack.empty() ? "" : "with " + lack;
}

Route route_to(const Entry& entry, std::optional<Case> general) {
  return {{LayoutRules{}, "", false, entry.order_varies},
          entry.habits,
          std::move(general),
          entry.title,
          entry.kernel.has_value(),
          entry.kernel && entry.kernel->wants_sanitizer,
          false,
          &entry};
}

std::string lack_of(const Entry& entry, const Case& c) {
  const Signature signature = c.operation->signature(c);
  const std::vector<std::string>& names = c.operation->operands;
  const bool names_operands = std::any_of(
      names.begin(), names.end(), [&](auto& name) { return receives_operand(entry, name); });
  std::string lack = lack_in_shapes(entry, c);
  if (lack.empty()) lack = lack_in_types(entry, c);
  if (lack.empty()) lack = lack_in_parameters(entry, c);
  if (lack.empty() && (entry.kernel || names_operands))
    lack = lack_in_operands(entry, c, signature);
  if (lack.empty() && entry.kernel) lack = lack_in_sizes(entry, c, signature.operands);
  return lack.empty() ? lack_in_placement(entry, c) : lack;
}

}  // namespace

Route route_in(const std::string& library, const std::vector<const Entry*>& entries,
               const Case& c) {
  const std::string lacks = library + " has no " + c.operation->name;
  std::vector<const Entry*> candidates;
  Route none{{std::nullopt, lacks, true}};
  for (const Entry* entry : entries) {
    if (!entry->computes(*c.operation)) continue;
    none.lack = lacks + " in " + std::string(name_of(c.type));
    if (contains(entry->types, c.type)) candidates.push_back(entry);
  }
  if (candidates.empty()) return none;
  for (const Entry* entry : candidates) {
    if (lack_of(*entry, c).empty()) return route_to(*entry, std::nullopt);
  }
  std::optional<Case> general = generalised(c);
  for (const Entry* entry : candidates) {
    if (general && lack_of(*entry, *general).empty()) return route_to(*entry, std::move(general));
  }
  const std::string lack = lack_of(*candidates.front(), c);
  none.lack = lacks + " " + lack;
  none.is_ruled_out = lack == breach_of(candidates.front()->where, c.parameters);
  return none;
}

}  // namespace vclcheck::own
