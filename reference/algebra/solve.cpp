#include "reference/algebra/solve.hpp"

#include <numeric>

#include <boost/numeric/ublas/lu.hpp>

#include "reference/fast/eliminate.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kLargestPlainByChoice = 48;
/// Beyond this order plain uBLAS takes minutes.
constexpr std::size_t kLargestPlainAsFallback = 1200;

std::vector<std::size_t> natural_order(std::size_t n) {
  std::vector<std::size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Solution no_solution(const Array& b, std::string why) {
  const std::size_t n = b.extent.rows;
  return {zeros(n, b.extent.cols), natural_order(n), {WideRow(n), WideRow(n)}, std::move(why), {}};
}

void permute_rows(fast::Matrix<double>& m, const std::vector<std::size_t>& order) {
  if (std::is_sorted(order.begin(), order.end())) return;
  fast::Matrix<double> result(m.rows, m.cols);
  for (std::size_t i = 0; i < m.rows; ++i) std::copy_n(&m(order[i], 0), m.cols, &result(i, 0));
  m = std::move(result);
}

WideRow column_norms(const fast::Matrix<double>& m) {
  std::vector<double> sums(m.cols);
  for (std::size_t i = 0; i < m.rows; ++i) {
    for (std::size_t j = 0; j < m.cols; ++j) sums[j] += std::abs(m(i, j));
  }
  return {sums.begin(), sums.end()};
}

/// b - a x, rounded to double only at the end.
fast::Matrix<double> twofold_residual(fast::Matrix<double>& a, const fast::Matrix<double>& b,
                                      fast::Matrix<double>& x) {
  fast::TwofoldProduct ax = fast::multiply_twofold(a.block(), x.block());
  for (std::size_t i = 0; i < b.values.size(); ++i) {
    ax.high.values[i] = (b.values[i] - ax.high.values[i]) - ax.low.values[i];
  }
  return std::move(ax.high);
}

/// Checks b = a x in Wide, with none of the code that computed it. `x(i, j)` gives its elements.
template <typename Element>
bool solves_in_wide(const fast::Matrix<double>& a, const fast::Matrix<double>& b, Element x,
                    const WideRow& weights, double tolerance) {
  const WideRow probe = random_signs(a.rows);
  const WideRow wanted = row_times(probe, b.cols, [&](auto i, auto j) { return b(i, j); });
  const WideRow found =
      row_times(row_times(probe, a.cols, [&](auto i, auto j) { return a(i, j); }), b.cols, x);
  const WideRow size =
      row_times(weights, b.cols, [&](auto i, auto j) -> Wide { return abs(x(i, j)); });
  for (std::size_t j = 0; j < b.cols; ++j) {
    if (!(abs(found[j] - wanted[j]) <= tolerance * size[j])) return false;
  }
  return true;
}

/// One step of refinement shrinks the error by about the relative size of its correction.
bool is_small_beside(const fast::Matrix<double>& correction, const fast::Matrix<double>& x) {
  const WideRow x_norms = column_norms(x);
  const WideRow correction_norms = column_norms(correction);
  return std::equal(x_norms.begin(), x_norms.end(), correction_norms.begin(),
                    [](const Wide& size, const Wide& change) { return change <= 0x1p-11 * size; });
}

}  // namespace

void Weights::multiply_by(const Wide& factor) {
  for (WideRow* sums : {&columns, &rows}) {
    for (Wide& sum : *sums) sum *= factor;
  }
}

void Weights::raise_to(const Weights& least) {
  heaviest_of_l = std::max(heaviest_of_l, least.heaviest_of_l);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    columns[i] = std::max(columns[i], least.columns[i]);
    rows[i] = std::max(rows[i], least.rows[i]);
  }
}

void Weights::restore_rows(const std::vector<std::size_t>& order) {
  const WideRow permuted = rows;
  for (std::size_t i = 0; i < order.size(); ++i) rows[order[i]] = permuted[i];
}

Array identity(ScalarType type, std::size_t n) {
  Array result(type, Extent::matrix(n, n));
  for (std::size_t i = 0; i < n; ++i) result.set((i * n + i) * components_in(type), 1);
  return result;
}

Array permuted_rows(const Array& a, const std::vector<std::size_t>& order) {
  Array result(a.type, a.extent);
  const std::size_t length = a.extent.cols * size_of(a.type);
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(a.bytes.data() + order[i] * length, length, result.bytes.data() + i * length);
  }
  return result;
}

Solution plain_solve(const Array& a, const Array& b) {
  const std::size_t n = a.extent.rows;
  WideMatrix factors = widened(a);
  ublas::permutation_matrix<std::size_t> swaps(n);
  const bool singular = ublas::lu_factorize(factors, swaps) != 0;
  Solution solution = no_solution(b, singular ? "the matrix is singular" : "");
  for (std::size_t i = 0; i < n; ++i) std::swap(solution.order[i], solution.order[swaps(i)]);
  if (singular) return solution;
  solution.x = widened(b);
  ublas::lu_substitute(factors, swaps, solution.x);
  solution.weights = lu_weights(n, factors);
  solution.weights.restore_rows(solution.order);
  return solution;
}

std::optional<Solution> fast_solve(const Array& a, const Array& b) {
  Scaled<double> matrix(a);
  Scaled<double> right(b);
  Solution solution{{}, natural_order(a.extent.rows), {}, "", {}};
  fast::Matrix<double> factors = matrix.matrix;
  fast::factorize(factors.block(), &solution.order);
  permute_rows(matrix.matrix, solution.order);
  permute_rows(right.matrix, solution.order);

  fast::Matrix<double> x = right.matrix;
  fast::substitute(factors.block(), x.block());
  // The residual of an elimination in double is 2^29 times smaller than float allows.
  const bool refines = a.type != ScalarType::F32;
  fast::Matrix<double> correction(0, 0);
  if (refines) {
    correction = twofold_residual(matrix.matrix, right.matrix, x);
    solution.double_residuals = column_norms(correction);
    fast::substitute(factors.block(), correction.block());
    if (!is_small_beside(correction, x)) return std::nullopt;
  }
  const auto element = [&](std::size_t i, std::size_t j) -> Wide {
    return refines ? Wide(Wide(x(i, j)) + correction(i, j)) : Wide(x(i, j));
  };
  solution.weights = lu_weights(factors.rows, factors.block());
  if (!solves_in_wide(matrix.matrix, right.matrix, element, solution.weights.columns,
                      refines ? kSelfCheckTolerance : 0x1p-44))
    return std::nullopt;

  const Wide factor = right.factor / matrix.factor;
  solution.x.resize(x.rows, x.cols, false);
  fast::parallel_ranges(x.rows, 1 + (1U << 17U) / (x.cols + 1),
                        [&](std::size_t begin, std::size_t end) {
                          for (std::size_t i = begin; i < end; ++i) {
                            for (std::size_t j = 0; j < x.cols; ++j)
                              solution.x(i, j) = element(i, j) * factor;
                          }
                        });
  solution.weights.multiply_by(matrix.factor);
  solution.weights.restore_rows(solution.order);
  for (Wide& residual : solution.double_residuals) residual *= right.factor;
  return solution;
}

Solution solve(const Array& a, const Array& b) {
  const std::size_t n = a.extent.rows;
  if (n <= kLargestPlainByChoice || !fast::available_tiles().front().hardware_fma)
    return plain_solve(a, b);
  if (std::optional<Solution> solution = fast_solve(a, b)) return std::move(*solution);
  if (n <= kLargestPlainAsFallback) return plain_solve(a, b);
  return no_solution(
      b,
      "the reference failed its own residual check: the matrix is singular or too ill-conditioned");
}

std::optional<WideMatrix> unpivoted_factors(const Array& a) {
  WideMatrix factors = widened(a);
  if (ublas::lu_factorize(factors) != 0) return std::nullopt;
  return factors;
}

std::optional<Weights> unpivoted_weights(const Array& a) {
  const std::size_t n = a.extent.rows;
  if (n <= kLargestPlainByChoice) {
    const std::optional<WideMatrix> factors = unpivoted_factors(a);
    return factors ? std::optional(lu_weights(n, *factors)) : std::nullopt;
  }
  Scaled<double> factors(a);
  fast::factorize(factors.matrix.block(), nullptr);
  Weights weights = lu_weights(n, factors.matrix.block());
  const auto finite = [](const Wide& weight) { return isfinite(weight); };
  if (!std::all_of(weights.columns.begin(), weights.columns.end(), finite)) return std::nullopt;
  weights.multiply_by(factors.factor);
  return weights;
}

Array solve_in_own_precision(const Array& a, const Array& b) {
  return visit_real(a.type, [&](auto zero) {
    Scaled<decltype(zero)> factors(a);
    Scaled<decltype(zero)> x(b);
    fast::factorize(factors.matrix.block(), nullptr);
    fast::substitute(factors.matrix.block(), x.matrix.block());
    Array result(b.type, b.extent);
    const Wide factor = x.factor / factors.factor;
    fast::parallel_ranges(result.components(), 1U << 17U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) result.set(i, x.matrix.values[i] * factor);
    });
    return result;
  });
}

}  // namespace vclcheck
