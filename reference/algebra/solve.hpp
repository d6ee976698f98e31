#pragma once

#include <optional>
#include <string>

#include "reference/algebra/scaled.hpp"

namespace vclcheck {

/// The sums of |L| |U|, which is what rounding can do to A. Rows are in the order of A.
struct Weights {
  WideRow columns;
  WideRow rows;
  /// The largest column sum of |L|. With pivoting it is at most the order.
  Wide heaviest_of_l = 0;

  void multiply_by(const Wide& factor);
  void raise_to(const Weights& least);
  /// For weights whose row i belongs to row `order[i]` of A.
  void restore_rows(const std::vector<std::size_t>& order);
};

/// The reference's solution of A X = B, by LU with partial pivoting.
struct Solution {
  WideMatrix x;
  std::vector<std::size_t> order;  ///< Row i of P A is row order[i] of A.
  Weights weights;
  std::string failure;  ///< Why there is no solution; x is then zero.
  /// The 1-norms of the residual's columns in plain double, where the fast path found them.
  WideRow double_residuals;
};

/// `a` and `b` are real and finite.
Solution solve(const Array& a, const Array& b);

/// The definition: uBLAS in Wide.
Solution plain_solve(const Array& a, const Array& b);

/// LU in double. Unless `a` is of floats, it is refined once with a twofold residual. Nothing if
/// that is not enough.
std::optional<Solution> fast_solve(const Array& a, const Array& b);

/// L and U in one matrix, without pivoting, by uBLAS; nothing if a pivot is zero.
std::optional<WideMatrix> unpivoted_factors(const Array& a);

/// Without pivoting; nothing if elimination breaks down.
std::optional<Weights> unpivoted_weights(const Array& a);

/// What elimination without pivoting gives on the host, in the arrays' own precision.
Array solve_in_own_precision(const Array& a, const Array& b);

Array identity(ScalarType type, std::size_t n);
Array permuted_rows(const Array& a, const std::vector<std::size_t>& order);

/// `factor(i, j)` gives L and U in one matrix.
template <typename Factor>
Weights lu_weights(std::size_t n, Factor factor) {
  Weights weights{WideRow(n), WideRow(n)};
  const WideRow lower = row_times(WideRow(n, 1), n, [&](auto i, auto j) -> Wide {
    return i > j ? Wide(abs(factor(i, j))) : Wide(i == j ? 1 : 0);
  });
  for (const Wide& sum : lower) weights.heaviest_of_l = std::max(weights.heaviest_of_l, sum);
  weights.columns = row_times(
      lower, n, [&](auto i, auto j) -> Wide { return i <= j ? Wide(abs(factor(i, j))) : Wide(0); });
  WideRow upper(n);
  for (std::size_t i = 0; i < n; ++i) {
    Wide sum = 0;
    for (std::size_t j = i; j < n; ++j) sum += abs(factor(i, j));
    upper[i] = sum;
    for (std::size_t k = 0; k < i; ++k) sum += abs(factor(i, k)) * upper[k];
    weights.rows[i] = sum;
  }
  return weights;
}

}  // namespace vclcheck
