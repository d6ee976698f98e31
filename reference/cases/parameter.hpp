#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "protocol/contract.hpp"

namespace vclcheck {

/// A case that cannot be run as written. `key` leads to the line: "n", or "a.cond" in a table.
struct CaseError : std::runtime_error {
  CaseError(std::string offending_key, const std::string& message)
      : std::runtime_error(message), key(std::move(offending_key)) {}
  std::string key;
};

/// One declaration serves validation, `vclcheck ops` and the docs.
struct Parameter {
  /// An `Element` is any value of the case's type.
  enum class Kind { Flag, Integer, Real, Element, Choice };
  /// A `Choice` picks what is computed, and so other code. Without a `Setting` or a `Placement`, a
  /// case is simpler and still of its kind.
  enum class Role { Size, Choice, Setting, Placement };

  std::string name;
  std::string help;
  Kind kind = Kind::Flag;
  std::optional<Value> fallback;
  std::vector<std::string> choices;
  double lowest = 0;
  double highest = 0;
  Role role = Role::Setting;
  std::string only_with_name{};  ///< Applies only while this earlier parameter has that value.
  Value only_with_value{};
  bool only_in_sweeps = false;  ///< It applies anywhere, unless that parameter is swept.
  std::string transposes{};     ///< The operand whose shape this flag turns.
  std::string lays_out{};       ///< The buffer whose layout this parameter chooses.
  /// It belongs to cases with mixed types, so `hunt` draws it only where a library asks for it.
  bool is_for_mixing = false;
  bool is_incidental = false;        ///< It does not change what code has to compute.
  bool has_general_default = false;  ///< The default also computes what the other values do.

  static Parameter flag(std::string name, std::string help, bool fallback = false);
  static Parameter integer(std::string name, std::string help, std::optional<std::int64_t> fallback,
                           double lowest, double highest);
  static Parameter real(std::string name, std::string help, std::optional<double> fallback,
                        double lowest, double highest);
  static Parameter scalar(std::string name, std::string help, double fallback);
  /// The first choice is the default, unless `without_default` follows.
  static Parameter choice(std::string name, std::string help, std::vector<std::string> choices);

  template <typename Enum>
  static Parameter choice(std::string name, std::string help) {
    const auto all = names(Enum{});
    return choice(std::move(name), std::move(help), {all.begin(), all.end()});
  }

  [[nodiscard]] Parameter as(Role other) &&;
  [[nodiscard]] Parameter without_default() &&;
  [[nodiscard]] Parameter incidental() && {
    is_incidental = true;
    return std::move(*this);
  }
  [[nodiscard]] Parameter for_mixing() && {
    is_for_mixing = true;
    return std::move(*this);
  }
  [[nodiscard]] Parameter with_general_default() && {
    has_general_default = true;
    return std::move(*this);
  }
  template <typename Field>
  [[nodiscard]] Parameter only_with(std::string other, Field value) && {
    only_with_name = std::move(other);
    only_with_value = contract::value_of(value);
    return std::move(*this);
  }

  /// `value` in this parameter's own type, or a CaseError.
  [[nodiscard]] Value checked(const Value& value) const;
};

/// Checks `given` against the declarations and adds the defaults. Errors put `prefix` on the key.
Parameters complete(const Parameters& given, const std::vector<Parameter>& declared,
                    const std::string& prefix, std::vector<std::string> other_keys = {});

std::string text_of(const Value& value);

/// "; did you mean ...?" where a candidate is close, or else the list of them.
std::string suggestion(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace vclcheck
