#pragma once

#include <numeric>

#include "reference/algebra/solve.hpp"
#include "reference/formula/sums.hpp"

namespace vclcheck::formula {

/// The 2-norm of each row of `values`, or of each column, after row i was multiplied by
/// `weights[i]`.
template <typename Real>
WideRow norms_of(const std::vector<Real>& values, const WideRow& weights, bool of_rows) {
  const std::size_t cols = values.size() / weights.size();
  WideRow norms(of_rows ? weights.size() : cols);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Wide value = weights[i / cols] * values[i];
    norms[of_rows ? i / cols : i % cols] += value * value;
  }
  for (Wide& norm : norms) norm = sqrt(norm);
  return norms;
}

/// Y = inv(A) B, for code that is as stable as elimination with partial pivoting.
///
/// Proved: with X = inv(A), changes D in A and E in B move Y by X (E - D Y), over 1 - |X D|.
///
/// Statistical: elimination changes column j of A by roundoffs of that column of |L| |U|. Let w_j
/// be its 2-norm if it is spread evenly, and at least that of A's column. The changes are
/// independent, so D / w has a 2-norm of under 16 roundoffs. By Cauchy and Schwarz, element (i, j)
/// then moves by that, times the norm of row i of X, times the norm of column j of w Y.
///
/// Code may also compute X first, and multiply.
template <typename Real>
Values<Real> solution_of(const Values<Real>& a, const Values<Real>& b, const Rounding<Real>& r) {
  const std::size_t n = a.rows;
  Values<Real> out(n, b.cols);
  const auto unknown = [&] {
    std::fill(out.error.begin(), out.error.end(), infinite<Real>());
    out.is_plain = false;
    return std::move(out);
  };
  if (!a.is_plain || !b.is_plain) return unknown();
  const Array matrix = as_doubles(a.value, n);
  const Array sides = as_doubles(b.value, b.cols);
  const Array unit = identity(ScalarType::F64, n);
  const Solution inverse = solve(matrix, unit);
  if (!inverse.failure.empty() || largest_finite(inverse.x) > r.highest) return unknown();
  const auto reals = [](const WideMatrix& m) {
    std::vector<Real> all(m.data().size());
    std::transform(m.data().begin(), m.data().end(), all.begin(),
                   [](const Wide& v) { return static_cast<Real>(v); });
    return all;
  };
  const std::vector<Real> x = reals(inverse.x);
  std::vector<Real> y = sides.bytes == unit.bytes ? x : reals(solve(matrix, sides).x);
  if (!std::all_of(y.begin(), y.end(), [&](const Real& v) { return abs(v) <= r.highest; }))
    return unknown();

  const WideRow ones(n, 1);
  WideRow weights = norms_of(a.value, ones, false);
  for (std::size_t j = 0; j < n; ++j) {
    weights[j] = std::max<Wide>(weights[j], inverse.weights.columns[j] / sqrt(Wide(n)));
    if (weights[j] * n > r.highest) return unknown();
    weights[j] = 16 * r.u * weights[j] + n * r.tiny;
  }
  const auto magnitudes = [n](const std::vector<Real>& left, const std::vector<Real>& right) {
    return times(left, right, n, fast::Terms::Absolute);
  };
  const WideRow weighted = norms_of(x, weights, true);
  const std::vector<Real> spread = magnitudes(x, magnitudes(a.error, std::vector<Real>(n, 1)));
  const Wide growth =
      sqrt(std::inner_product(weighted.begin(), weighted.end(), weighted.begin(), Wide(0))) +
      *std::max_element(spread.begin(), spread.end());
  if (!(growth < 0.5)) return unknown();

  std::vector<Real> changes = a.is_given && a.error == std::vector<Real>(a.count())
                                  ? std::vector<Real>(b.count())
                                  : magnitudes(a.error, y);
  for (std::size_t i = 0; i < changes.size(); ++i)
    changes[i] += b.error[i] + 16 * r.u * abs(b.value[i]) + n * r.tiny;
  out.error = magnitudes(x, changes);
  const WideRow rows = norms_of(x, ones, true);
  const WideRow cols = norms_of(y, weights, false);
  for (std::size_t i = 0; i < out.count(); ++i) {
    const Wide error = (out.error[i] + rows[i / b.cols] * cols[i % b.cols]) / (1 - growth);
    out.set(i, r.rounded(y[i], static_cast<Real>(error), 8));
  }
  out.find_whether_plain(r);
  return out;
}

}  // namespace vclcheck::formula
