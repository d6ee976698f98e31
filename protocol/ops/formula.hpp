#pragma once

#include <vector>

#include "protocol/contract.hpp"

namespace vclcheck::contract {

/// A formula as a list of steps, each of which gives a matrix. A vector is one row. The functions
/// that work element by element repeat an argument of one row or column as often as they need.
struct Formula {
  static constexpr const char* kName = "formula";

  // clang-format off
  enum class Function {
    Operand, Constant, Identity,
    Transpose, Flatten, Tril, RowSum, RowMax, Negate, Abs, Sqrt, Exp, Log, Tanh, Erf,
    Add, Subtract, Multiply, Divide, Power, Maximum, Minimum, Less, LessEqual, Equal, NotEqual,
    Product, Solve,
    Where
  };
  // clang-format on
  enum class Via { Direct, Scheduler };

  struct Step {
    Function function = Function::Constant;
    std::size_t rows = 1;
    std::size_t cols = 1;
    std::array<std::size_t, 3> of{};  ///< The earlier steps that are its arguments.
    double number = 0;                ///< A constant's value, or the last diagonal that Tril keeps.
    // An operand is read row by row, and holds `parts` such matrices. Each of them serves `repeats`
    // entries of the batch in a row.
    std::string operand{};
    std::size_t parts = 1;
    std::size_t repeats = 1;

    [[nodiscard]] std::size_t arity() const {
      if (function == Function::Where) return 3;
      if (function >= Function::Add) return 2;
      return function >= Function::Transpose ? 1 : 0;
    }
    [[nodiscard]] std::size_t count() const { return rows * cols; }
    /// The index of the operand's first element for this entry of the batch.
    [[nodiscard]] std::size_t first_for(std::size_t entry) const {
      return entry / repeats % parts * count();
    }
  };

  static constexpr std::size_t kMostSteps = 4096;

  std::vector<Step> steps;  ///< The last gives one entry of `result`.
  std::size_t entries = 1;
  Via via = Via::Direct;
  /// The formula ends like `x += y`. An operand that it overwrites is in `result`.
  bool accumulates = false;
  bool mixes_types = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("via", via);
    visit(kMixesTypes, mixes_types);
    // No name in a formula has a colon.
    visit(":entries", entries);
    visit(":accumulates", accumulates);
    std::size_t count = steps.size();
    visit(":steps", count);
    steps.resize(std::min(count, kMostSteps));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      Step& step = steps[i];
      const std::string key = std::to_string(i) + ":";
      visit(key + "function", step.function);
      visit(key + "rows", step.rows);
      visit(key + "cols", step.cols);
      visit(key + "number", step.number);
      for (std::size_t j = 0; j < step.arity(); ++j) visit(key + std::to_string(j), step.of.at(j));
      if (step.function != Function::Operand) continue;
      visit(key + "operand", step.operand);
      visit(key + "parts", step.parts);
      visit(key + "repeats", step.repeats);
    }
  }
};

constexpr auto names(Formula::Function /*any*/) {
  return choices("operand", "constant", "identity", "transpose", "flatten", "tril", "row_sum",
                 "row_max", "negate", "abs", "sqrt", "exp", "log", "tanh", "erf", "add", "subtract",
                 "multiply", "divide", "power", "maximum", "minimum", "less", "less_equal", "equal",
                 "not_equal", "product", "solve", "where");
}

constexpr auto names(Formula::Via /*any*/) {
  return choices("direct", "scheduler");
}

}  // namespace vclcheck::contract
