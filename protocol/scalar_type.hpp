#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace vclcheck {

enum class ScalarType : std::uint8_t {
  F32,
  F64,
  I32,
  I64,
  U32,
  C32,
  C64,
  F16,
  BF16,
  E4M3,
  E5M2,
  I8
};

struct ScalarTraits {
  std::string_view name;
  std::size_t size;
  ScalarType component;  ///< The type of a complex value's two parts; any other type itself.
  int digits;            ///< Binary digits of a component, without its sign.
  int max_exponent;  ///< Finite values are below 2 to this power, but see e4m3. Zero for integers.
};

inline constexpr std::array<ScalarTraits, 12> kScalarTraits{{{"f32", 4, ScalarType::F32, 24, 128},
                                                             {"f64", 8, ScalarType::F64, 53, 1024},
                                                             {"i32", 4, ScalarType::I32, 31, 0},
                                                             {"i64", 8, ScalarType::I64, 63, 0},
                                                             {"u32", 4, ScalarType::U32, 32, 0},
                                                             {"c32", 8, ScalarType::F32, 24, 128},
                                                             {"c64", 16, ScalarType::F64, 53, 1024},
                                                             {"f16", 2, ScalarType::F16, 11, 16},
                                                             {"bf16", 2, ScalarType::BF16, 8, 128},
                                                             {"e4m3", 1, ScalarType::E4M3, 4, 8},
                                                             {"e5m2", 1, ScalarType::E5M2, 3, 16},
                                                             {"i8", 1, ScalarType::I8, 7, 0}}};

constexpr const ScalarTraits& traits_of(ScalarType type) {
  return kScalarTraits.at(static_cast<std::size_t>(type));
}

inline constexpr auto kScalarTypeNames = [] {
  std::array<std::string_view, kScalarTraits.size()> names{};
  for (std::size_t i = 0; i < names.size(); ++i) names.at(i) = kScalarTraits.at(i).name;
  return names;
}();

constexpr std::optional<ScalarType> scalar_type_named(std::string_view name) {
  for (std::size_t i = 0; i < kScalarTraits.size(); ++i) {
    if (kScalarTraits.at(i).name == name) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

constexpr std::string_view name_of(ScalarType type) {
  return traits_of(type).name;
}
constexpr std::size_t size_of(ScalarType type) {
  return traits_of(type).size;
}
constexpr ScalarType component_of(ScalarType type) {
  return traits_of(type).component;
}
constexpr bool is_complex(ScalarType type) {
  return component_of(type) != type;
}
constexpr bool is_integer(ScalarType type) {
  return traits_of(type).max_exponent == 0;
}
/// The types of one or two bytes. No code is compiled for them; see short_float.hpp.
constexpr bool is_short(ScalarType type) {
  return size_of(type) <= 2;
}
constexpr bool is_fp8(ScalarType type) {
  return type == ScalarType::E4M3 || type == ScalarType::E5M2;
}
constexpr std::size_t components_in(ScalarType type) {
  return is_complex(type) ? 2 : 1;
}

/// Calls `visitor` with a zero of the C++ type of `type`'s components, which must be f32 or f64.
template <typename Visitor>
decltype(auto) visit_real(ScalarType type, Visitor&& visitor) {
  if (component_of(type) == ScalarType::F32) return visitor(float{});
  if (component_of(type) == ScalarType::F64) return visitor(double{});
  throw std::logic_error("this code does not serve " + std::string(name_of(type)));
}

/// Likewise for those and the integer types.
template <typename Visitor>
decltype(auto) visit_number(ScalarType type, Visitor&& visitor) {
  if (type == ScalarType::I32) return visitor(std::int32_t{});
  if (type == ScalarType::I64) return visitor(std::int64_t{});
  if (type == ScalarType::U32) return visitor(std::uint32_t{});
  return visit_real(type, visitor);
}

}  // namespace vclcheck
