#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace vclcheck::formula {

/// A mistake at one place of a formula's text.
struct Mistake : std::runtime_error {
  Mistake(std::size_t offset, const std::string& message)
      : std::runtime_error(message), at(offset) {}
  std::size_t at;
};

struct Token {
  enum class Kind { Name, Number, Sign, EndOfLine, End };

  Kind kind;
  std::string_view text;
  std::size_t at;
};

/// As Python splits the text. The list ends with an `End`. Throws Mistake.
std::vector<Token> tokens_of(std::string_view text);

bool is_name(std::string_view word);

}  // namespace vclcheck::formula
