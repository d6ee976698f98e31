#pragma once

#include "reference/algebra/summation.hpp"

namespace vclcheck {

/// Sums of products, and the sums of the magnitudes of their finite terms.
struct Sums {
  WideMatrix value;
  WideMatrix magnitude;
  /// The sums in which a value may leave the range before it is scaled; empty if there are none.
  std::vector<bool> overflow_early{};
  /// The sums for which any value that is not finite is right too; empty if there are none.
  std::vector<bool> may_be_not_finite{};
  Wide underflow_gain = 1;  ///< The most by which a later factor magnifies an underflow.

  static Sums zero(std::size_t rows, std::size_t cols) {
    return {zeros(rows, cols), zeros(rows, cols)};
  }
  void add(std::size_t index, const Wide& term) {
    value.data()[index] += term;
    if (isfinite(term)) magnitude.data()[index] += abs(term);
  }
  /// Adds `factor` times each value. The BLAS do not read what a factor of zero goes with.
  void add_scaled(const Scalar& factor, const Array& values);
  void add_scaled(const Scalar& factor, const Sums& sums, bool complex);
};

/// What the sums are made of.
struct Summands {
  std::size_t most = 0;                      ///< Terms in the longest sum.
  bool whole = false;                        ///< Whether all are whole numbers.
  Terms terms{};                             ///< Needed beyond kShortSum. The check keeps it.
  std::optional<Accumulator> accumulator{};  ///< If it may differ from the result's type.
  /// Where a factor may also be applied last: the sums that a device then rounds. Equal terms all
  /// round the same way, so these may drift much further than `terms`.
  std::vector<Terms> before_scaling{};
};

/// Whether terms round differently after they were multiplied by it.
bool changes_rounding(const Scalar& factor);

/// Each sum within the limit that `summation_limit` derives. If the terms are whole and every
/// partial sum is representable, nothing rounds at all.
Check summed(Sums sums, ScalarType type, Summands summands);

}  // namespace vclcheck
