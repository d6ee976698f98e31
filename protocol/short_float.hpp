#pragma once

#include <algorithm>
#include <cmath>

#include "protocol/scalar_type.hpp"

/// The bits of f16 and bf16.
namespace vclcheck {

inline double short_value(std::uint16_t bits, ScalarType type) {
  const ScalarTraits& traits = traits_of(type);
  const int one = 1 << (traits.digits - 1);
  const int exponent = (bits & 0x7FFF) / one;
  const int fraction = bits % one;
  double magnitude = std::ldexp(exponent > 0 ? one + fraction : fraction,
                                std::max(exponent, 1) + 2 - traits.max_exponent - traits.digits);
  if (exponent == 2 * traits.max_exponent - 1) magnitude = fraction == 0 ? HUGE_VAL : NAN;
  return bits < 0x8000 ? magnitude : -magnitude;
}

/// Rounds to nearest, and ties to even.
inline std::uint16_t short_bits(double value, ScalarType type) {
  const ScalarTraits& traits = traits_of(type);
  const int one = 1 << (traits.digits - 1);
  const int infinity = (2 * traits.max_exponent - 1) * one;
  int bits = std::isnan(value) ? infinity + one / 2 : infinity;
  if (std::isfinite(value)) {
    const int lowest = 2 - traits.max_exponent;
    const int exponent = std::max(std::ilogb(value), lowest);
    const double steps = std::nearbyint(std::ldexp(std::abs(value), traits.digits - 1 - exponent));
    bits = std::min((exponent - lowest) * one + static_cast<int>(steps), infinity);
  }
  return static_cast<std::uint16_t>(std::signbit(value) ? bits + 0x8000 : bits);
}

}  // namespace vclcheck
