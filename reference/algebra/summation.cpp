#include "reference/algebra/summation.hpp"

#include <algorithm>
#include <array>

namespace vclcheck {
namespace {

struct Rounding {
  double drift = 0;
  double partial_sums = 0;  ///< The sum of their magnitudes. A truncation costs 2 u of each.
};

/// Term j goes to lane j % `lanes`, as in a SIMD register or a loop that strides over a grid.
template <typename T>
Rounding sum_in_lanes(const std::vector<T>& terms, std::size_t lanes) {
  const std::size_t stretches = std::max<std::size_t>(32 / lanes, 1);
  const std::size_t stretch = (terms.size() / lanes / stretches + 1) * lanes;
  std::vector<T> sums(lanes);
  std::vector<double> errors(lanes);
  Rounding rounding;
  for (std::size_t start = 0; start < terms.size(); start += stretch) {
    const std::size_t end = std::min(terms.size(), start + stretch);
    for (std::size_t j = start, lane = 0; j < end; ++j, lane = lane + 1 < lanes ? lane + 1 : 0) {
      // Knuth's two-sum recovers the rounding error.
      const T sum = sums[lane] + terms[j];
      const T added = sum - sums[lane];
      errors[lane] += (sums[lane] - (sum - added)) + (terms[j] - added);
      sums[lane] = sum;
      if (terms[j] != 0) rounding.partial_sums += std::abs(sum);
    }
    for (double& error : errors) rounding.drift += std::abs(std::exchange(error, 0));
  }
  return rounding;
}

/// Lanes matter for periodic data, of which one lane may see a single value or sign. Going
/// backwards matters where a large term absorbs the small ones before it.
template <typename T>
Rounding most_unfavourable(std::vector<T> terms) {
  constexpr std::array<std::size_t, 15> kLanes{1,  2,  3,  4,  5,  6,   7,  8,
                                               10, 12, 16, 32, 64, 128, 256};
  Rounding worst;
  const auto consider = [&](std::size_t lanes) {
    const Rounding found = sum_in_lanes(terms, lanes);
    worst = {std::max(worst.drift, found.drift), std::max(worst.partial_sums, found.partial_sums)};
  };
  for (const std::size_t lanes : kLanes) {
    if (terms.size() > lanes * kShortSum) consider(lanes);
  }
  std::reverse(terms.begin(), terms.end());
  consider(1);
  return worst;
}

}  // namespace

Limit summation_limit(const Terms& terms, std::size_t sum, ScalarType type) {
  std::size_t nonzero = 0;
  Wide magnitude = 0;
  Wide largest = 0;
  terms(sum, [&](const Wide& term) {
    nonzero += term != 0 ? 1 : 0;
    magnitude += abs(term);
    largest = std::max<Wide>(largest, abs(term));
  });
  if (nonzero <= kShortSum || !isfinite(magnitude)) return Limit::of(16);

  const auto k = static_cast<double>(nonzero);
  if (is_short(type)) return Limit::of(k + 2);

  // A power of two changes no rounding, and keeps the host clear of the range's ends.
  int exponent = 0;
  const auto size = static_cast<double>(frexp(magnitude, &exponent));
  const Wide factor = ldexp(Wide(1), -exponent);
  const Rounding host = visit_real(type, [&](auto zero) {
    std::vector<decltype(zero)> scaled;
    terms(sum,
          [&](const Wide& term) { scaled.push_back(static_cast<decltype(zero)>(term * factor)); });
    return most_unfavourable(std::move(scaled));
  });

  const auto u = static_cast<double>(format_of(type).roundoff);
  // An adder of many terms at once cuts each to the last place of the largest.
  const double cuts = host.partial_sums / size + k * static_cast<double>(largest / magnitude);
  return {std::clamp(3 * host.drift / (u * size), 16.0, k + 2), 2 * std::min(16 + cuts, k + 2)};
}

Accumulator accumulator_for(ScalarType type, bool of_fp8, const Habits& habits) {
  return {type, habits.accumulator_truncates, of_fp8 ? habits.fp8_accumulator_bits : 0,
          habits.fp8_accumulator_terms};
}

Wide roundoff_of(const Accumulator& accumulator) {
  const Wide of_type = format_of(accumulator.type).roundoff;
  if (accumulator.bits == 0) return of_type;
  return std::max<Wide>(of_type, ldexp(Wide(1), -static_cast<int>(accumulator.bits)));
}

Limit accumulation_limit(const Terms& terms, std::size_t sum, const Accumulator& accumulator) {
  if (accumulator.bits == 0) {
    const Limit limit = summation_limit(terms, sum, accumulator.type);
    return accumulator.truncates ? Limit{limit.truncating, limit.truncating} : limit;
  }
  std::size_t count = 0;
  Wide partial = 0;
  Wide held = 0;
  Wide cuts = 0;
  Wide magnitude = 0;
  terms(sum, [&](const Wide& term) {
    if (accumulator.terms > 0 && count++ % accumulator.terms == 0) partial = held = 0;
    partial += term;
    held = std::max({held, Wide(abs(partial)), Wide(abs(term))});
    cuts += term != 0 ? held : Wide(0);
    magnitude += abs(term);
  });
  const double limit =
      16 + (magnitude > 0 && isfinite(magnitude) ? 2 * static_cast<double>(cuts / magnitude) : 0);
  return {limit, limit};
}

}  // namespace vclcheck
