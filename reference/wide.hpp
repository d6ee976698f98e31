#pragma once

#include <cfloat>
#include <cmath>
#include <limits>

#include <boost/numeric/ublas/matrix.hpp>

#include "protocol/short_float.hpp"

#if LDBL_MANT_DIG < 64 || LDBL_MAX_EXP < 16384 || defined(VCLCHECK_SOFTWARE_WIDE)
#include "reference/software_wide.hpp"
namespace vclcheck {
using Wide = SoftwareWide;
}
#else
namespace vclcheck {
/// The reference's number type: at least 64 bits of mantissa, and a range that no product of
/// doubles leaves. Call mathematical functions on it unqualified, as it may be Boost's type.
using Wide = long double;
}  // namespace vclcheck
#endif

namespace vclcheck {

// clang-format off
using std::abs, std::acos, std::asin, std::atan, std::ceil, std::cos, std::cosh, std::exp,
    std::floor, std::fmod, std::frexp, std::isfinite, std::isinf, std::isnan, std::ldexp, std::log,
    std::log10, std::pow, std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::trunc;
// clang-format on

namespace ublas = boost::numeric::ublas;

/// Row-major. Complex values take two neighbouring columns.
struct WideMatrix : ublas::matrix<Wide> {
  using matrix::matrix;
  // uBLAS has no move constructor, and would copy.
  WideMatrix() = default;
  WideMatrix(const WideMatrix&) = default;
  WideMatrix(WideMatrix&& other) noexcept { swap(other); }
  WideMatrix& operator=(WideMatrix other) noexcept {
    swap(other);
    return *this;
  }
  ~WideMatrix() = default;
};

inline WideMatrix zeros(std::size_t rows, std::size_t cols) {
  return {rows, cols, Wide{0}};
}
inline WideMatrix one_by_one(const Wide& value) {
  return {1, 1, value};
}

/// Ignores NaN and infinities.
inline Wide largest_finite(const WideMatrix& values) {
  Wide largest = 0;
  for (const Wide& value : values.data()) {
    if (abs(value) > largest && isfinite(value)) largest = abs(value);
  }
  return largest;
}

/// The arithmetic of a scalar type. All but `lowest` and `highest` are zero for integers.
struct Format {
  Wide roundoff;  ///< u: half the distance from 1 to the next number.
  Wide smallest_normal;
  Wide smallest;
  Wide lowest;
  Wide highest;
};

inline Format format_of(ScalarType type) {
  static const auto formats = [] {
    std::array<Format, kScalarTraits.size()> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      const ScalarTraits& traits = kScalarTraits.at(i);
      const Wide steps = ldexp(Wide(1), traits.digits);
      const Wide normal = ldexp(Wide(1), 2 - traits.max_exponent);
      const Wide highest = traits.component == ScalarType::E4M3
                               ? Wide(kHighestE4m3)
                               : ldexp(1 - 1 / steps, traits.max_exponent);
      const bool has_sign = traits.component != ScalarType::U32;
      all.at(i) = traits.max_exponent == 0
                      ? Format{0, 0, 0, has_sign ? Wide(-steps) : Wide(0), steps - 1}
                      : Format{1 / steps, normal, 2 * normal / steps, -highest, highest};
    }
    return all;
  }();
  return formats.at(static_cast<std::size_t>(type));
}

/// The spacing of the format's numbers around `value`.
inline Wide ulp_at(const Wide& value, const Format& format) {
  int exponent = 0;
  frexp(std::max<Wide>(abs(value), format.smallest_normal), &exponent);
  return ldexp(format.roundoff, exponent);
}

}  // namespace vclcheck
