#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "protocol/parameters.hpp"

/// A contract, one struct in ops/, is all that the reference and a library agree on about an
/// operation. It has a `kName`, a `Role` for each buffer, and `fields`, which names its parameters.
/// An enumeration among them has a `names` beside it.
namespace vclcheck::contract {

/// The name of a buffer.
struct Role {
  const char* name;

  operator std::string() const { return name; }  // NOLINT(google-explicit-constructor)
};

// A case's operands keep their names. Unless a contract says otherwise, they are only read.
inline constexpr Role kA{"a"};
inline constexpr Role kB{"b"};
inline constexpr Role kX{"x"};
inline constexpr Role kY{"y"};
/// Is written. Where an operation updates values, it holds the old ones.
inline constexpr Role kResult{"result"};

/// The name of the flag which says that the case has an operand.
inline std::string given(std::string_view operand) {
  return "given:" + std::string(operand);
}

/// The name of the flag which says that an operand or the result has a type of its own.
inline constexpr const char* kMixesTypes = "mixed types";

/// The name of the parameter with that type. A call has it for each operand that may have one.
inline std::string type_key(std::string_view operand) {
  return "types." + std::string(operand);
}

/// For a contract without parameters.
struct NoFields {
  template <typename Visit>
  void fields(Visit&& /*visit*/) {}
};

/// For an operation on `a` and `b` if the case has `a`, and else on `x` and `y`.
struct VectorsOrMatrices {
  bool matrices = false;

  [[nodiscard]] Role first() const { return matrices ? kA : kX; }
  [[nodiscard]] Role second() const { return matrices ? kB : kY; }
  template <typename Visit>
  void fields(Visit&& visit) {
    visit(given("a"), matrices);
  }
};

template <typename T>
Value value_of(const T& field) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(names(field).at(static_cast<std::size_t>(field)));
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return field.imag() == 0 ? Value(field.real()) : Value(field);
  } else if constexpr (std::is_same_v<T, std::size_t>) {
    return static_cast<std::int64_t>(field);
  } else {
    return field;
  }
}

template <typename T>
void read_field(const Parameters& parameters, const std::string& name, T& field) {
  if constexpr (std::is_enum_v<T>) {
    const auto choices = names(field);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      field = static_cast<T>(i);
      if (choices.at(i) == parameters.text(name)) return;
    }
    throw std::invalid_argument("unknown " + name + " '" + parameters.text(name) + "'");
  } else if constexpr (std::is_same_v<T, Scalar>) {
    field = parameters.scalar(name);
  } else if constexpr (std::is_same_v<T, std::size_t>) {
    field = parameters.count(name);
  } else {
    field = parameters.get<T>(name);
  }
}

/// Throws for an unknown choice. A parameter that the call leaves out keeps the contract's default.
template <typename Contract>
Contract read(const Parameters& parameters) {
  Contract call;
  call.fields([&](const std::string& name, auto& field) {
    if (parameters.has(name)) read_field(parameters, name, field);
  });
  return call;
}

/// The name that a contract gives one of its members, or a member of that.
template <typename Contract, typename... Members>
std::string field_name(Members... path) {
  Contract call;
  // clang-format off
  const void* const wanted = &(call .* ... .* path);
  // clang-format on
  std::optional<std::string> found;
  call.fields([&](const std::string& name, const auto& field) {
    if (static_cast<const void*>(&field) == wanted) found = name;
  });
  return found.value();
}

template <typename... Names>
constexpr std::array<std::string_view, sizeof...(Names)> choices(Names... each) {
  return {each...};
}

}  // namespace vclcheck::contract
