#include "reference/judge/sums.hpp"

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
std::vector<bool> overflow_by_order(const Sums& sums, const Wide& largest, const Format& format,
                                    const Wide& safe) {
  if (sums.overflow_early.empty() && largest <= safe) return {};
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

/// Beside a term far beyond the range, one of the other sign may overflow too, and yet be too small
/// to show in the sum. Which of them counts depends on the order.
void allow_for_hidden_overflow(Sums& sums, const Wide& largest, const Format& format) {
  const Wide hides = format.highest / format.roundoff;
  if (largest <= hides) return;
  sums.may_be_not_finite.resize(sums.value.data().size());
  for (std::size_t i = 0; i < sums.may_be_not_finite.size(); ++i) {
    if (sums.magnitude.data()[i] > hides) sums.may_be_not_finite[i] = true;
  }
}

Limit larger(const Limit& a, const Limit& b) {
  return {std::max(a.nearest, b.nearest), std::max(a.truncating, b.truncating)};
}

/// The largest limit among the sums that are likeliest to need one: those with the largest value
/// and magnitude, and the last.
Limit sampled_limit(const Sums& sums, const std::function<Limit(std::size_t)>& own_limit) {
  const auto largest_at = [](const WideMatrix& values) {
    std::size_t place = 0;
    Wide largest = abs(values.data()[0]);
    for (std::size_t i = 1; i < values.data().size(); ++i) {
      if (const Wide size = abs(values.data()[i]); largest < size)
        std::tie(largest, place) = std::pair(size, i);
    }
    return place;
  };
  Limit limit = Limit::of(16);
  const std::size_t count = sums.value.data().size();
  if (count == 0) return limit;
  for (const std::size_t i :
       std::set{largest_at(sums.value), largest_at(sums.magnitude), count - 1})
    limit = larger(limit, own_limit(i));
  return limit;
}

Bounded rounded_sums(Sums& sums, ScalarType type, Accumulator accumulator, Summands summands) {
  Bounded rule{
      Limit::of(16), {}, std::max<std::size_t>(summands.most + 2, 16) * sums.underflow_gain};
  if (summands.most > kShortSum || accumulator.bits > 0) {
    rule.own_limit = [accumulator, summands = std::move(summands)](std::size_t i) {
      Limit limit = accumulation_limit(summands.terms, i, accumulator);
      for (const Terms& terms : summands.before_scaling)
        limit = larger(limit, accumulation_limit(terms, i, accumulator));
      return limit;
    };
    rule.limit = sampled_limit(sums, rule.own_limit);
  }
  if (accumulator.truncates) rule.limit.nearest = rule.limit.truncating;
  const Wide u = roundoff_of(accumulator);
  if (accumulator.type != type) {
    // The sum is cut to the result's type once, which is no part of the limit. To 8 bits, it must
    // be rounded to nearest, or not one digit would be left.
    const Wide share =
        (is_fp8(type) ? 1.1 : 2) * format_of(type).roundoff / (u * rule.limit.nearest);
    for (std::size_t i = 0; i < sums.value.data().size(); ++i)
      sums.magnitude.data()[i] += share * abs(sums.value.data()[i]);
  }
  rule.unit = [magnitude = std::make_shared<const WideMatrix>(std::move(sums.magnitude)),
               u](std::size_t i) -> Wide { return u * magnitude->data()[i]; };
  return rule;
}

/// The ways to multiply complex values differ in which parts an infinity or NaN reaches. Even
/// alpha = 1 gives (re + im i)(1 + 0i) = (re - 0 im) + (im + 0 re)i, where 0 times an infinity is
/// NaN. So a part is defined only if neither it nor the other one can leave the range.
void add_complex_values_that_may_not_be_finite(const Sums& sums, const Wide& safe,
                                               std::vector<bool>& waived) {
  const std::size_t count = sums.value.data().size();
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_waived = !waived.empty() && waived[i];
    if (!is_waived && isfinite(sums.value.data()[i]) && sums.magnitude.data()[i] <= safe) continue;
    waived.resize(count);
    waived[i] = waived[i ^ 1U] = true;
  }
}

/// Converters to 8 bits saturate, or they do not.
void add_values_that_may_saturate(const Sums& sums, const Format& result,
                                  std::vector<bool>& waived) {
  waived.resize(sums.value.data().size());
  for (std::size_t i = 0; i < waived.size(); ++i)
    waived[i] = waived[i] || abs(sums.value.data()[i]) > result.highest;
}

/// `part(i)` gives component i as a value and a magnitude.
template <typename Part>
void add_parts(Sums& sums, const Scalar& factor, bool complex, Part part) {
  const std::size_t count = sums.value.data().size();
  const auto add = [&](std::size_t to, const Wide& times, std::size_t from) {
    const auto [value, magnitude] = part(from);
    // An infinite factor makes NaN of terms of both signs, and an infinity of their sum.
    if ((factor == 0.0 && !isfinite(value)) || (isinf(times) && magnitude != abs(value))) {
      sums.may_be_not_finite.resize(count);
      sums.may_be_not_finite[to] = true;
    }
    if (factor == 0.0) return;
    sums.value.data()[to] += times * value;
    if (isfinite(times)) sums.magnitude.data()[to] += abs(times) * magnitude;
  };
  for (std::size_t i = 0; i < count; ++i) {
    add(i, factor.real(), i);
    if (complex) add(i, i % 2 == 0 ? -factor.imag() : factor.imag(), i ^ 1U);
  }
}

}  // namespace

void Sums::add_scaled(const Scalar& factor, const Array& values) {
  add_parts(*this, factor, is_complex(values.type), [&](std::size_t i) {
    const Wide term = values[i];
    return std::pair{term, isfinite(term) ? Wide(abs(term)) : Wide(0)};
  });
}

void Sums::add_scaled(const Scalar& factor, const Sums& sums, bool complex) {
  add_parts(*this, factor, complex, [&](std::size_t i) {
    return std::pair{sums.value.data()[i], sums.magnitude.data()[i]};
  });
}

bool changes_rounding(const Scalar& factor) {
  int exponent = 0;
  return factor.imag() != 0 ||
         (factor.real() != 0 && std::abs(std::frexp(factor.real(), &exponent)) != 0.5);
}

Check summed(Sums sums, ScalarType type, Summands summands) {
  if (is_integer(type)) return summed_integers(std::move(sums), type);
  const Accumulator accumulator = summands.accumulator.value_or(Accumulator{type});
  const Format format = format_of(accumulator.type);
  const Wide safe = format.highest / (1 + (summands.most + 2) * format.roundoff);
  const Wide largest = largest_finite(sums.magnitude);
  std::vector<bool> waived = overflow_by_order(sums, largest, format, safe);
  if (summands.most > 1) allow_for_hidden_overflow(sums, largest, format);
  if (is_fp8(type)) add_values_that_may_saturate(sums, format_of(type), waived);
  if (is_complex(type)) add_complex_values_that_may_not_be_finite(sums, safe, waived);
  const bool exact =
      summands.whole && largest * roundoff_of(accumulator) <= 1 &&
      (accumulator.type == type || largest_finite(sums.value) * format_of(type).roundoff <= 1);
  Rule rule =
      exact ? Rule(Exact{}) : Rule(rounded_sums(sums, type, accumulator, std::move(summands)));
  Check check{std::move(sums.value), std::move(rule)};
  check.waive(std::move(waived),
              fmt::format("a product or partial sum may {} {}",
                          is_complex(type) ? "not be finite in" : "overflow", name_of(type)));
  if (!sums.may_be_not_finite.empty()) {
    check.also_right = [allowed = std::move(sums.may_be_not_finite)](
                           std::size_t i, const Wide& value, const Arithmetic&) {
      return allowed[i] && !isfinite(value);
    };
  }
  return check;
}

}  // namespace vclcheck
