#include "protocol/target.hpp"

#include <algorithm>
#include <tuple>

#include "protocol/contract.hpp"

namespace vclcheck {
namespace {

bool holds(const Condition& condition, const Parameters& parameters) {
  const auto found = parameters.values.find(condition.parameter);
  if (found == parameters.values.end()) return true;
  const std::vector<Value>& values = condition.values;
  if (!values.empty() && std::find(values.begin(), values.end(), found->second) == values.end())
    return false;
  const auto* number = std::get_if<std::int64_t>(&found->second);
  return number == nullptr || (*number >= condition.least && *number <= condition.most &&
                               *number % condition.multiple_of == 0);
}

std::string breach_text(const Condition& condition, const Parameters& parameters) {
  const std::string& name = condition.parameter;
  const Value& value = parameters.values.at(name);
  const std::string given = contract::given("");
  if (name.rfind(given, 0) == 0)
    return (std::get<bool>(value) ? "with " : "without ") + name.substr(given.size());
  if (const auto* text = std::get_if<std::string>(&value)) return "with " + name + " = " + *text;
  if (const auto* flag = std::get_if<bool>(&value)) return (*flag ? "with " : "without ") + name;
  const auto* number = std::get_if<std::int64_t>(&value);
  if (number == nullptr || !condition.values.empty()) return "with this " + name;
  if (*number < condition.least)
    return "with " + name + " under " + std::to_string(condition.least);
  if (*number > condition.most) return "with " + name + " over " + std::to_string(condition.most);
  return "where " + name + " is no multiple of " + std::to_string(condition.multiple_of);
}

}  // namespace

bool LayoutRules::operator==(const LayoutRules& other) const {
  const auto all = [](const LayoutRules& r) {
    return std::tie(r.padding, r.strided_matrices, r.column_major, r.backward_vectors, r.fences,
                    r.spreads);
  };
  return all(*this) == all(other);
}

bool Habits::operator==(const Habits& other) const {
  const auto all = [](const Habits& h) {
    return std::tie(h.pivots, h.accumulates_in_f32, h.accumulator_truncates, h.spectral_threshold,
                    h.bisection_threshold, h.keeps_other_half, h.transposes_by_scaling,
                    h.finds_first_of_ties, h.fp8_accumulator_bits, h.fp8_accumulator_terms);
  };
  return all(*this) == all(other);
}

std::string breach_of(const std::vector<Condition>& conditions, const Parameters& parameters) {
  for (const Condition& condition : conditions) {
    if (!holds(condition, parameters)) return breach_text(condition, parameters);
  }
  return "";
}

Match match(const Library& library, const Call& call) {
  const std::string lacks = library.name + " has no " + call.op;
  Match nearest{nullptr, lacks, true};
  bool has_the_type = false;
  for (const Offer& offer : library.offers) {
    if (offer.op != call.op) continue;
    if (std::find(offer.types.begin(), offer.types.end(), call.type) == offer.types.end()) {
      if (!has_the_type) nearest.lack = lacks + " in " + std::string(name_of(call.type));
      continue;
    }
    const std::string breach = breach_of(offer.conditions, call.parameters);
    if (breach.empty()) return {offer.obstacle.empty() ? &offer : nullptr, offer.obstacle, false};
    if (!has_the_type) nearest.lack = std::string(lacks).append(" ").append(breach);
    has_the_type = true;
  }
  return nearest;
}

}  // namespace vclcheck
