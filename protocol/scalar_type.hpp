#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vclcheck {

enum class ScalarType : std::uint8_t { F32, F64, I32, I64, U32, C32, C64 };

inline constexpr std::array<std::string_view, 7> kScalarTypeNames{"f32", "f64", "i32", "i64",
                                                                  "u32", "c32", "c64"};

constexpr std::string_view name_of(ScalarType type) {
  return kScalarTypeNames.at(static_cast<std::size_t>(type));
}

constexpr std::optional<ScalarType> scalar_type_named(std::string_view name) {
  for (std::size_t i = 0; i < kScalarTypeNames.size(); ++i) {
    if (kScalarTypeNames.at(i) == name) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

constexpr bool is_complex(ScalarType type) {
  return type == ScalarType::C32 || type == ScalarType::C64;
}

constexpr bool is_integer(ScalarType type) {
  return type == ScalarType::I32 || type == ScalarType::I64 || type == ScalarType::U32;
}

/// The type of a complex value's two parts; any other type itself.
constexpr ScalarType component_of(ScalarType type) {
  if (type == ScalarType::C32) return ScalarType::F32;
  return type == ScalarType::C64 ? ScalarType::F64 : type;
}

constexpr std::size_t components_in(ScalarType type) {
  return is_complex(type) ? 2 : 1;
}

constexpr std::size_t size_of(ScalarType type) {
  const ScalarType component = component_of(type);
  const bool wide = component == ScalarType::F64 || component == ScalarType::I64;
  return (wide ? 8 : 4) * components_in(type);
}

/// Calls `visitor` with a zero of the C++ type of `type`'s components, which must be f32 or f64.
template <typename Visitor>
decltype(auto) visit_real(ScalarType type, Visitor&& visitor) {
  if (component_of(type) == ScalarType::F32) return visitor(float{});
  return visitor(double{});
}

/// Calls `visitor` with a zero of the C++ type of `type`'s components.
template <typename Visitor>
decltype(auto) visit_number(ScalarType type, Visitor&& visitor) {
  if (type == ScalarType::I32) return visitor(std::int32_t{});
  if (type == ScalarType::I64) return visitor(std::int64_t{});
  if (type == ScalarType::U32) return visitor(std::uint32_t{});
  return visit_real(type, visitor);
}

}  // namespace vclcheck
