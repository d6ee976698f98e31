#include "harness/results/digits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vclcheck {

double rounded_digits(double digits) {
  if (!(digits > 0)) return 0;
  const double nearest = std::round(digits * 10) / 10;
  return digits < 1 ? std::min(nearest, 0.9) : nearest;
}

double digits_of_type(const std::string& type) {
  const int bits = visit_number(scalar_type_named(type).value_or(ScalarType::F64), [](auto zero) {
    return std::numeric_limits<decltype(zero)>::digits;
  });
  return bits * std::log10(2.0);
}

}  // namespace vclcheck
