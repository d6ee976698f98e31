#include "reference/sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

namespace vclcheck {
namespace {

/// Unsigned arithmetic wraps around; signed overflow has no defined result.
Check summed_integers(Sums sums, ScalarType type) {
  const Format format = format_of(type);
  const bool wraps = format.lowest == 0;
  const Wide modulus = format.highest + 1;
  std::vector<bool> overflows;
  for (const Wide& magnitude : sums.magnitude.data())
    overflows.push_back(magnitude >= (wraps ? modulus * modulus : modulus));
  for (Wide& value : sums.value.data()) {
    if (wraps) value -= floor(value / modulus) * modulus;
  }
  Check check = same_values(std::move(sums.value));
  check.waive(std::move(overflows), fmt::format("the arithmetic may overflow {}", name_of(type)));
  return check;
}

/// The sums that one order takes to an infinity or NaN, and another does not. A NaN stays one, and
/// terms of one sign overflow in every order or in none.
std::vector<bool> overflow_by_order(const Sums& sums, const Format& format, std::size_t terms) {
  const Wide safe = format.highest / (1 + (terms + 2) * format.roundoff);
  if (sums.overflow_early.empty() && largest_finite(sums.magnitude) <= safe) return {};
  std::vector<bool> found(sums.value.data().size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Wide& value = sums.value.data()[i];
    const Wide& magnitude = sums.magnitude.data()[i];
    const bool one_sign = abs(abs(value) - magnitude) <= format.roundoff * magnitude;
    const bool early = !sums.overflow_early.empty() && sums.overflow_early[i];
    found[i] = !isnan(value) && (early || (magnitude > safe && !one_sign));
  }
  return found;
}

/// The largest limit among the sums that are likeliest to need one: those with the largest value
/// and magnitude, and the last.
Limit sampled_limit(const Sums& sums, const Terms& terms, ScalarType type) {
  const auto largest_at = [](const WideMatrix& values) {
    const auto smaller = [](const Wide& a, const Wide& b) { return abs(a) < abs(b); };
    const auto& all = values.data();
    return static_cast<std::size_t>(std::max_element(all.begin(), all.end(), smaller) -
                                    all.begin());
  };
  Limit limit = Limit::of(16);
  const std::size_t count = sums.value.data().size();
  if (count == 0) return limit;
  for (const std::size_t i :
       std::set{largest_at(sums.value), largest_at(sums.magnitude), count - 1}) {
    const Limit own = summation_limit(terms, i, type);
    limit = {std::max(limit.nearest, own.nearest), std::max(limit.truncating, own.truncating)};
  }
  return limit;
}

Bounded rounded_sums(Sums& sums, ScalarType type, Summands summands) {
  Bounded rule{
      Limit::of(16), {}, std::max<std::size_t>(summands.most + 2, 16) * sums.underflow_gain};
  if (summands.most > kShortSum) {
    rule.limit = sampled_limit(sums, summands.terms, type);
    rule.own_limit = [terms = std::move(summands.terms), type](std::size_t i) {
      return summation_limit(terms, i, type);
    };
  }
  rule.unit = [magnitude = std::make_shared<const WideMatrix>(std::move(sums.magnitude)),
               u = format_of(type).roundoff](std::size_t i) -> Wide {
    return u * magnitude->data()[i];
  };
  return rule;
}

}  // namespace

Check summed(Sums sums, ScalarType type, Summands summands) {
  if (is_integer(type)) return summed_integers(std::move(sums), type);
  const Format format = format_of(type);
  std::vector<bool> overflows = overflow_by_order(sums, format, summands.most);
  const bool exact = summands.whole && largest_finite(sums.magnitude) * format.roundoff <= 1;
  Rule rule = exact ? Rule(Exact{}) : Rule(rounded_sums(sums, type, std::move(summands)));
  Check check{std::move(sums.value), std::move(rule)};
  check.waive(std::move(overflows),
              fmt::format("a product or partial sum may overflow {}", name_of(type)));
  return check;
}

}  // namespace vclcheck
