#pragma once

#include "reference/formula/lowering.hpp"
#include "reference/judge/check.hpp"

namespace vclcheck::formula {

/// A formula with its values, and the types in which code computes it.
struct Computation {
  contract::Formula call;
  std::map<std::string, std::shared_ptr<const Array>> operands{};  ///< As the steps call them.
  ScalarType type = ScalarType::F32;                               ///< Of the steps: f32 or f64.
  std::optional<ScalarType> stored{};  ///< The short type in which code may keep values.
  bool stores_all = false;             ///< It also keeps its sums, and their terms, in that type.
  Habits habits{};
};

/// The result, entry by entry and row by row.
struct Evaluation {
  WideMatrix value;
  /// How far right code may be from each value before it stores it. Infinite if nothing is known.
  std::vector<double> error;
};

/// The limits of long sums come from samples.
Evaluation evaluated(const Computation& computation);

/// Gives the error of one element at a time, from the limits of its own sums.
PerComponent own_errors(std::shared_ptr<const Computation> computation, bool truncates);

}  // namespace vclcheck::formula
