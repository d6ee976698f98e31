#pragma once

#include <functional>
#include <string>
#include <vector>

#include "protocol/parameters.hpp"

namespace vclcheck {

/// Numbers and names, with + - * / % and parentheses, as in C: integers stay integers. It also has
/// `sqrt`, `min` and `max`, and a type's name converts, as in `f32(n)`. `sizeof(x)` is the name
/// "x.sizeof".
class Expression {
 public:
  using LookUp = std::function<Value(const std::string&)>;

  /// Throws std::invalid_argument.
  explicit Expression(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::vector<std::string> names() const;
  /// The type that all of it is converted to, or nothing.
  [[nodiscard]] std::string forced_type() const;
  /// The same without that conversion.
  [[nodiscard]] Expression unforced() const;
  /// An integer or a double; a single name gives its value as it is. Throws std::domain_error for
  /// an overflow or a division by zero.
  [[nodiscard]] Value value(const LookUp& look_up) const;

 private:
  /// An operator or function if it has one, or else a name if it has one, or else a number.
  struct Step {
    std::string operation{};
    std::string name{};
    Value number{};
  };
  class Parser;

  std::string text_;
  std::vector<Step> postfix_;
};

}  // namespace vclcheck
