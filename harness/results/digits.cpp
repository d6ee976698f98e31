#include "harness/results/digits.hpp"

#include <algorithm>
#include <cmath>

namespace vclcheck {

double rounded_digits(double digits) {
  if (!(digits > 0)) return 0;
  const double nearest = std::round(digits * 10) / 10;
  return digits < 1 ? std::min(nearest, 0.9) : nearest;
}

double digits_of_type(const std::string& type) {
  return traits_of(scalar_type_named(type).value_or(ScalarType::F64)).digits * std::log10(2.0);
}

}  // namespace vclcheck
