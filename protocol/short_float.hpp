#pragma once

#include <algorithm>
#include <cmath>

#include "protocol/scalar_type.hpp"

/// The bits of the short types. e4m3 has no infinities: its last exponent holds numbers, and one
/// NaN.
namespace vclcheck {

inline constexpr double kHighestE4m3 = 448;

inline double short_value(std::uint16_t bits, ScalarType type) {
  const ScalarTraits& traits = traits_of(type);
  const int sign = 1 << (8 * traits.size - 1);
  if (type == ScalarType::I8) return bits < sign ? bits : bits - 2 * sign;
  const int one = 1 << (traits.digits - 1);
  const int exponent = (bits & (sign - 1)) >> (traits.digits - 1);
  const int fraction = bits & (one - 1);
  double magnitude = std::ldexp(exponent > 0 ? one + fraction : fraction,
                                std::max(exponent, 1) + 2 - traits.max_exponent - traits.digits);
  if (type == ScalarType::E4M3 ? magnitude > kHighestE4m3 : exponent == 2 * traits.max_exponent - 1)
    magnitude = fraction == 0 ? HUGE_VAL : NAN;
  return bits < sign ? magnitude : -magnitude;
}

/// Rounds a float to nearest, and ties to even. An integer must fit.
inline std::uint16_t short_bits(double value, ScalarType type) {
  if (type == ScalarType::I8) return static_cast<std::uint8_t>(static_cast<int>(value));
  const ScalarTraits& traits = traits_of(type);
  const int sign = 1 << (8 * traits.size - 1);
  const int one = 1 << (traits.digits - 1);
  const bool has_infinity = type != ScalarType::E4M3;
  const int beyond = has_infinity ? sign - one : sign - 1;
  int bits = std::isnan(value) && has_infinity ? beyond + one / 2 : beyond;
  if (std::isfinite(value)) {
    const int lowest = 2 - traits.max_exponent;
    const int exponent = std::max(std::ilogb(value), lowest);
    const double steps = std::nearbyint(std::ldexp(std::abs(value), traits.digits - 1 - exponent));
    bits = std::min((exponent - lowest) * one + static_cast<int>(steps), beyond);
  }
  return static_cast<std::uint16_t>(std::signbit(value) ? bits + sign : bits);
}

}  // namespace vclcheck
