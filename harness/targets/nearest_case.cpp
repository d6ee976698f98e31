#include "harness/targets/nearest_case.hpp"

#include "harness/base/text.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/formula/tokens.hpp"

namespace vclcheck {
namespace {

/// The allowed sizes around `size`, the best first. Rounding up keeps the case's many tiles.
std::vector<std::int64_t> sizes_near(std::int64_t size, const Condition& condition) {
  std::vector<std::int64_t> near;
  near.reserve(condition.values.size());
  for (const Value& value : condition.values) near.push_back(std::get<std::int64_t>(value));
  std::stable_sort(near.begin(), near.end(),
                   [&](auto a, auto b) { return std::abs(a - size) < std::abs(b - size); });
  if (!near.empty()) return near;
  const std::int64_t step = condition.multiple_of;
  const std::int64_t least = least_size_within(condition);
  const std::int64_t most = std::max(condition.most / step * step, least);
  const std::int64_t first = std::clamp((size + step - 1) / step * step, least, most);
  for (const std::int64_t steps : {0, 1, 2, 3, -1, -2, -3}) {
    if (first + steps * step >= least && first + steps * step <= most)
      near.push_back(first + steps * step);
  }
  return near;
}

void fit_sizes(const std::vector<Condition>& conditions, Case& c) {
  std::vector<std::string> names = size_names(c);
  const Parameters old = c.parameters;
  std::stable_sort(names.begin(), names.end(),
                   [&](auto& a, auto& b) { return old.integer(a) < old.integer(b); });
  std::vector<std::string> settled;
  std::copy_if(names.begin(), names.end(), std::back_inserter(settled), [&](auto& name) {
    return std::none_of(conditions.begin(), conditions.end(),
                        [&](const Condition& condition) { return condition.parameter == name; });
  });
  for (const std::string& name : names) {
    for (const Condition& condition : conditions) {
      if (condition.parameter != name) continue;
      std::vector<std::int64_t> near = sizes_near(old.integer(name), condition);
      std::stable_partition(near.begin(), near.end(), [&](std::int64_t size) {
        return std::none_of(settled.begin(), settled.end(), [&](const std::string& other) {
          return c.parameters.integer(other) == size && old.integer(other) != old.integer(name);
        });
      });
      c.parameters.values[name] = near.front();
      settled.push_back(name);
    }
  }
}

/// Code that is not told a size takes it to be another one, so sizes that were equal may have to
/// be.
void keep_equal_sizes(const std::vector<Condition>& conditions, const Parameters& old, Case& c) {
  for (const auto& [name, other] : c.operation->size_defaults) {
    const std::string& size = name;
    const bool is_bound = std::any_of(conditions.begin(), conditions.end(),
                                      [&](auto& condition) { return condition.parameter == size; });
    if (!is_bound && old.has(size) && old.has(other) && old.integer(size) == old.integer(other))
      c.parameters.values[size] = c.parameters.integer(other);
  }
}

/// Any other parameter may decide which operands suit the case.
bool may_change(const Parameter& parameter, const Case& c) {
  return parameter.role != Parameter::Role::Size &&
         (c.operation->formula || is_type_parameter(parameter) || !parameter.transposes.empty() ||
          parameter.name == kSparseFormat);
}

double least_work_within(const Domain& domain, Case c) {
  for (const std::string& name : size_names(c)) c.parameters.values[name] = std::int64_t{1};
  const Parameters ones = c.parameters;
  fit_sizes(domain.conditions, c);
  keep_equal_sizes(domain.conditions, ones, c);
  return work_of(c);
}

}  // namespace

std::int64_t least_size_within(const Condition& condition) {
  if (!condition.values.empty()) return sizes_near(1, condition).front();
  const std::int64_t step = condition.multiple_of;
  return std::min((std::max<std::int64_t>(condition.least, 1) + step - 1) / step * step,
                  condition.most);
}

std::optional<Case> nearest_within(const Domain& domain, const Case& c) try {
  constexpr double kAlwaysAffordable = 1U << 24U;
  const bool gives_values =
      c.expect || std::any_of(c.sources.begin(), c.sources.end(), [](const auto& source) {
        return std::holds_alternative<Literal>(source.second);
      });
  if (gives_values || !contains(domain.types, c.type)) return std::nullopt;
  Case nearest = c;
  for (const Parameter& parameter : c.operation->parameters) {
    for (const Condition& condition : domain.conditions) {
      if (condition.parameter != parameter.name || condition.values.empty() ||
          !may_change(parameter, c))
        continue;
      if (!c.parameters.has(parameter.name) || !breach_of({condition}, c.parameters).empty())
        nearest.parameters.values[parameter.name] = condition.values.front();
    }
  }
  fit_sizes(domain.conditions, nearest);
  keep_equal_sizes(domain.conditions, c.parameters, nearest);
  const double most =
      std::max({kAlwaysAffordable, 8 * work_of(c), 12 * least_work_within(domain, c)});
  if (work_of(nearest) > most) return std::nullopt;
  return resolved(nearest);
} catch (const CaseError&) {
  return std::nullopt;
} catch (const formula::Mistake&) {  // An intermediate would be too large.
  return std::nullopt;
}

}  // namespace vclcheck
