#pragma once

#include <optional>

#include "protocol/ops/formula.hpp"
#include "reference/formula/tokens.hpp"

namespace vclcheck::formula {

using Function = contract::Formula::Function;

inline constexpr std::size_t kMostCharacters = 8192;
inline constexpr std::size_t kMostNesting = 48;
inline constexpr std::size_t kMostNodes = 512;

/// One term of a formula, with NumPy's meaning.
struct Node {
  // clang-format off
  enum class Kind {
    Name, Number, Elementwise, Sum, Mean, Max, Min, Transpose, Tril, OnesLike, Length, Product,
    Inverse, Solve
  };
  // clang-format on

  Kind kind;
  std::size_t at = 0;                      ///< In the text.
  std::vector<std::size_t> of{};           ///< Earlier nodes.
  Function function = Function::Constant;  ///< If it is elementwise.
  std::string name{};
  double number = 0;
  std::optional<int> axis{};  ///< For Tril, its last diagonal.
  bool keeps_dims = false;
};

/// A term that stands several times in the text is one node.
struct Syntax {
  std::vector<Node> nodes;
  std::size_t result = 0;
  std::vector<std::string> names;  ///< Those that it reads from outside, in the order of the text.
  std::string overwritten;         ///< The one of them that the last line assigns to, if any.
  bool accumulates = false;        ///< That line has += or -=.
  /// Equal for texts that differ only in spaces, comments and the names of intermediates.
  std::string fingerprint;
};

/// Throws Mistake.
Syntax parse(std::string_view text);

}  // namespace vclcheck::formula
