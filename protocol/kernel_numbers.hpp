#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "protocol/scalar_type.hpp"

namespace vclcheck {

/// A type in which a kernel may take a number.
struct NumberType {
  std::string_view name;
  std::string_view in_c;
  std::size_t size;
  bool is_signed = true;
  std::optional<ScalarType> floating{};
};

inline constexpr std::array<NumberType, 15> kNumberTypes{
    {{"i8", "char", 1},
     {"u8", "uchar", 1, false},
     {"i16", "short", 2},
     {"u16", "ushort", 2, false},
     {"i32", "int", 4},
     {"u32", "uint", 4, false},
     {"i64", "long", 8},
     {"u64", "ulong", 8, false},
     {"bool", "bool", 1, false},
     {"f16", "half", 2, true, ScalarType::F16},
     {"bf16", "__nv_bfloat16", 2, true, ScalarType::BF16},
     {"f32", "float", 4, true, ScalarType::F32},
     {"f64", "double", 8, true, ScalarType::F64},
     {"c32", "float2", 8, true, ScalarType::C32},
     {"c64", "double2", 16, true, ScalarType::C64}}};

/// Null for any other name.
constexpr const NumberType* number_type_named(std::string_view name) {
  for (const NumberType& type : kNumberTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace vclcheck
