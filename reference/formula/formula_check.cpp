#include "reference/formula/formula_check.hpp"

#include <fmt/format.h>

#include "reference/fast/parallel.hpp"

namespace vclcheck::formula {
namespace {

/// What the result's own rounding adds to an error: one ulp of a type that is narrower than the
/// steps. An 8-bit float must be rounded to nearest, or not one digit would be left.
double share_of_storing(const Computation& computation, ScalarType type) {
  if (traits_of(type).digits >= traits_of(computation.type).digits) return 0;
  return static_cast<double>(format_of(type).roundoff) * (is_fp8(type) ? 1 : 2);
}

struct Extremes {
  double value = 0;
  double error = 0;
};

/// Adds the result's rounding to the errors. What is not finite does not count.
Extremes with_storing(Evaluation& result, double share) {
  constexpr std::size_t kGrain = std::size_t{1} << 17U;
  std::vector<Extremes> parts(result.error.size() / kGrain + 1);
  fast::parallel_ranges(result.error.size(), kGrain, [&](std::size_t begin, std::size_t end) {
    Extremes part;
    for (std::size_t i = begin; i < end; ++i) {
      const double size = std::abs(static_cast<double>(result.value.data()[i]));
      double& error = result.error[i];
      if (std::isfinite(size) && std::isfinite(error)) {
        error += share * size + share * error;
        part.value = std::max(part.value, size);
      }
      part.error = std::max(part.error, error);
    }
    parts[begin / kGrain] = part;
  });
  Extremes all;
  for (const Extremes& part : parts)
    all = {std::max(all.value, part.value), std::max(all.error, part.error)};
  return all;
}

/// An element whose bound leaves no digit still fails if it is beyond it. A few of those do not
/// make the check inconclusive, but most of them do.
void settle_weak_bounds(Check& check, const std::shared_ptr<const std::vector<double>>& errors,
                        double weak, ScalarType type) {
  const std::size_t count = errors->size();
  const auto highest = static_cast<double>(format_of(type).highest);
  std::vector<bool> unknown(count);
  std::size_t weak_ones = 0;
  std::size_t unknown_ones = 0;
  Wide largest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Wide size = abs(check.reference.data()[i]);
    // It may overflow to either side. Or a converter to 8 bits saturates, or it does not.
    const bool may_overflow = isfinite(size) && size + (*errors)[i] >= highest;
    unknown[i] = std::isinf((*errors)[i]) || (may_overflow && (*errors)[i] >= size) ||
                 (is_fp8(type) && size + (*errors)[i] > highest);
    unknown_ones += unknown[i] ? 1 : 0;
    if (unknown[i]) continue;
    weak_ones += (*errors)[i] > weak ? 1 : 0;
    if ((*errors)[i] <= weak && isfinite(size)) largest = std::max(largest, size);
  }
  check.waive(std::move(unknown),
              "a step may overflow, or is undefined within its rounding errors");
  if (unknown_ones == count) return;
  if (2 * (weak_ones + unknown_ones) > count) {
    check.doubt = fmt::format("the bound leaves {} of {} values without a certain digit",
                              weak_ones + unknown_ones, count);
  } else if (weak_ones > 0 && largest > 0) {
    check.scale = [errors, weak, largest](std::size_t i) {
      return (*errors)[i] > weak ? Wide(0) : largest;
    };
    check.why_waived += fmt::format("{}{} of {} values have no certain digit",
                                    check.why_waived.empty() ? "" : "; ", weak_ones, count);
  }
}

}  // namespace

Check formula_check(const std::shared_ptr<const Computation>& computation, ScalarType type) {
  Evaluation result = evaluated(*computation);
  const double share = share_of_storing(*computation, type);
  const Extremes most = with_storing(result, share);
  const auto errors = std::make_shared<const std::vector<double>>(std::move(result.error));
  Bounded rule{Limit::of(1), [errors](std::size_t i) -> Wide { return (*errors)[i]; }};
  rule.own_units = [computation, share](const Arithmetic& arithmetic) -> OwnUnit {
    return [own = own_errors(computation, arithmetic.truncates), share](
               std::size_t i, const Wide& wanted) -> Wide {
      return own(i) * (1 + share) + share * abs(wanted);
    };
  };
  if (computation->type != ScalarType::F64) rule.plain_units = errors;
  Check check{std::move(result.value), std::move(rule)};
  // A result of zeros has no digits to lose.
  const double weak = most.value > 0 ? most.value / 10 : DBL_MAX;
  if (most.error > weak || most.error >= format_of(type).highest / 2 || is_fp8(type))
    settle_weak_bounds(check, errors, weak, type);
  if (computation->stored && !computation->stores_all)
    check.on_failure = "the bound takes sums, and the steps before them, to be in f32";
  return check;
}

}  // namespace vclcheck::formula
