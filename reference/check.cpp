#include "reference/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace vclcheck {
namespace {

/// Unsigned arithmetic wraps around; signed overflow has no defined result.
Check summed_integers(Sums sums, ScalarType type) {
  const Format format = format_of(type);
  const bool wraps = format.lowest == 0;
  const Wide modulus = format.highest + 1;
  const bool overflows = largest_finite(sums.magnitude) >= (wraps ? modulus * modulus : modulus);
  for (Wide& value : sums.value.data()) {
    if (wraps) value -= floor(value / modulus) * modulus;
  }
  Check check = same_values(std::move(sums.value));
  if (overflows) check.inconclusive = fmt::format("the arithmetic may overflow {}", name_of(type));
  return check;
}

/// Whether some finite result can turn into an infinity on the way, depending on the order.
bool may_overflow_midway(const Sums& sums, const Format& format) {
  for (std::size_t i = 0; i < sums.value.data().size(); ++i) {
    const Wide& magnitude = sums.magnitude.data()[i];
    if (magnitude > format.highest && isfinite(magnitude) &&
        abs(sums.value.data()[i]) < magnitude) {
      return true;
    }
  }
  return false;
}

template <typename Unit>
Check with_units_of_reference(WideMatrix reference, double limit, Unit unit_at) {
  auto units = std::make_shared<WideMatrix>(reference);
  for (Wide& value : units->data()) value = unit_at(value);
  Check check = same_values(std::move(reference));
  check.limit = limit;
  check.unit = [units](std::size_t i) { return units->data()[i]; };
  return check;
}

}  // namespace

Check same_values(WideMatrix reference) {
  Check check;
  check.reference = std::move(reference);
  return check;
}

Check same_bits(Array expected) {
  Check check = same_values(widened(expected));
  check.bits = std::move(expected);
  return check;
}

Check within(WideMatrix reference, double limit, const Wide& unit) {
  Check check = same_values(std::move(reference));
  check.limit = limit;
  check.unit = [unit](std::size_t /*index*/) { return unit; };
  return check;
}

Check within_ulps(WideMatrix reference, ScalarType type, double ulps) {
  const Format format = format_of(type);
  return with_units_of_reference(std::move(reference), ulps,
                                 [&](const Wide& value) { return ulp_at(value, format); });
}

Check within_roundoffs(WideMatrix reference, ScalarType type, double limit) {
  const Wide u = format_of(type).roundoff;
  Check check = with_units_of_reference(std::move(reference), limit,
                                        [&](const Wide& value) -> Wide { return u * abs(value); });
  if (limit * u >= 0.5)
    check.inconclusive = fmt::format("the sum is too long for {}", name_of(type));
  return check;
}

Check summed(Sums sums, ScalarType type, std::size_t terms, bool whole_terms) {
  if (is_integer(type)) return summed_integers(std::move(sums), type);
  const Format format = format_of(type);
  const Wide largest_magnitude = largest_finite(sums.magnitude);
  if (whole_terms && largest_magnitude * format.roundoff <= 1)
    return same_values(std::move(sums.value));

  const bool overflows = largest_magnitude > format.highest && may_overflow_midway(sums, format);
  Check check = same_values(std::move(sums.value));
  check.limit = std::max(16.0, static_cast<double>(terms) + 2);
  const auto magnitude = std::make_shared<const WideMatrix>(std::move(sums.magnitude));
  check.unit = [magnitude, u = format.roundoff](std::size_t i) -> Wide {
    return u * magnitude->data()[i];
  };

  // One element with a correct digit is enough for the check to be able to fail.
  bool decides = largest_finite(check.reference) == 0;
  for (std::size_t i = 0; i < check.reference.data().size() && !decides; ++i) {
    decides = 2 * check.limit * check.unit(i) < abs(check.reference.data()[i]);
  }
  if (!decides) {
    check.inconclusive = fmt::format(
        "cancellation: rounding in {} can explain an error as large as "
        "the result",
        name_of(type));
  }
  if (overflows) check.inconclusive = fmt::format("a partial sum may overflow {}", name_of(type));
  return check;
}

}  // namespace vclcheck
