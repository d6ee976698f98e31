#include "reference/algebra/residual.hpp"

#include <fmt/format.h>

#include <memory>
#include <numeric>

namespace vclcheck {
namespace {

/// Scores solutions. Because A x_ref = b, the residual is A (x_ref - x): a product of small
/// numbers, for which double is enough. Scaling by the weights keeps it clear of the range's ends.
class ResidualScore {
 public:
  ResidualScore(const Array& a, const WideMatrix& x, WideRow weights)
      : weights_(std::move(weights)),
        scales_(
            row_times(weights_, x.size2(), [&](auto i, auto j) -> Wide { return abs(x(i, j)); })),
        roundoff_(format_of(a.type).roundoff),
        weighted_(std::make_unique<fast::Matrix<double>>(a.extent.rows, a.extent.cols)) {
    const WideRow shrink = reciprocals(weights_);
    fill(*weighted_, [&](auto i, auto j) -> Wide { return a(i, j) * shrink[j]; });
  }

  /// norm1(|L| |U| |x_ref|), by column.
  [[nodiscard]] const WideRow& scales() const { return scales_; }

  [[nodiscard]] double operator()(const WideMatrix& x, const Array& actual,
                                  const Wide& underflow) const {
    const WideRow shrink = reciprocals(scales_);
    fast::Matrix<double> error(x.size1(), x.size2());
    fill(error, [&](auto i, auto j) -> Wide {
      return (x(i, j) - actual(i, j)) * weights_[i] * shrink[j];
    });
    fast::Matrix<double> residual(error.rows, error.cols);
    fast::multiply_into(weighted_->block(), error.block(), residual.block(), fast::Terms::Added);
    const WideRow norms = row_times(WideRow(error.rows, 1), error.cols,
                                    [&](auto i, auto j) { return std::abs(residual(i, j)); });

    // Each element of x, and each term of the elimination, may be lost to underflow.
    const Wide lost =
        underflow * std::accumulate(weights_.begin(), weights_.end(), Wide(error.rows));
    double worst = 0;
    for (std::size_t j = 0; j < error.cols; ++j) {
      const auto ratio = static_cast<double>(norms[j] / (roundoff_ + lost * shrink[j]));
      if (std::isnan(ratio)) return std::numeric_limits<double>::infinity();
      worst = std::max(worst, ratio);
    }
    return worst;
  }

 private:
  /// A zero scale belongs to a zero solution, which must then be exact.
  static WideRow reciprocals(WideRow values) {
    for (Wide& value : values) value = value > 0 ? Wide(1 / value) : Wide(1e300);
    return values;
  }

  template <typename Element>
  static void fill(fast::Matrix<double>& m, Element element) {
    fast::parallel_ranges(m.rows, 128, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t j = 0; j < m.cols; ++j) m(i, j) = static_cast<double>(element(i, j));
      }
    });
  }

  WideRow weights_;
  WideRow scales_;
  Wide roundoff_;
  std::unique_ptr<fast::Matrix<double>> weighted_;
};

WideRow absolute_column_sums(const Array& a) {
  return visit_real(a.type, [&](auto zero) {
    const std::size_t cols = a.extent.cols;
    return row_times(WideRow(a.extent.rows, 1), cols,
                     [&](auto i, auto j) { return std::abs(a.get<decltype(zero)>(i * cols + j)); });
  });
}

Wide largest_quotient(const WideRow& numerators, const WideRow& denominators) {
  Wide largest = 0;
  for (std::size_t j = 0; j < numerators.size(); ++j) {
    if (denominators[j] > 0) largest = std::max<Wide>(largest, numerators[j] / denominators[j]);
  }
  return largest;
}

/// For dense matrices |L| |U| far exceeds |A|, and correct runs score well below 1. There the limit
/// drops to 8 times the score of the same algorithm on the host, plus 16 roundings of A itself.
double sharpened_limit(const Array& a, const Array& b, const Solution& solution,
                       const ResidualScore& score) {
  const double general = residual_limit(a.extent.rows);
  const WideRow plain = row_times(absolute_column_sums(a), b.extent.cols,
                                  [&](auto i, auto j) -> Wide { return abs(solution.x(i, j)); });
  const auto floor = static_cast<double>(16 * largest_quotient(plain, score.scales()));
  if (a.extent.rows < 64 || floor > general / 4)
    return general;  // Too few errors to average, or no gain.
  const bool known = a.type == ScalarType::F64 && !solution.double_residuals.empty();
  const double host =
      known ? static_cast<double>(largest_quotient(solution.double_residuals, score.scales()) /
                                  format_of(a.type).roundoff)
            : score(solution.x,
                    solve_in_own_precision(permuted_rows(a, solution.order),
                                           permuted_rows(b, solution.order)),
                    0);
  return std::min(general, 8 * host + floor);
}

std::string why_inconclusive(const Check& check, const Wide& growth, const WideRow& weights,
                             ScalarType type) {
  const Format format = format_of(type);
  const Wide largest_weight =
      weights.empty() ? Wide(0) : *std::max_element(weights.begin(), weights.end());
  if (check.limit * format.roundoff * growth >= 0.5) {
    return fmt::format(
        "too ill-conditioned for {}: with norm1(|L||U||X|) = {:.2g}, rounding can explain a result "
        "with no correct digit",
        name_of(type), static_cast<double>(growth));
  }
  if (largest_finite(check.reference) > format.highest / 2 || largest_weight > format.highest) {
    return fmt::format("the elimination or its result may overflow {}", name_of(type));
  }
  return "";
}

Check check_for(const Array& a, const Array& b, Solution solution, std::size_t columns,
                bool sharpen) {
  const auto score = std::make_shared<const ResidualScore>(a, solution.x, solution.weights);
  const double limit = sharpen && solution.failure.empty() ? sharpened_limit(a, b, solution, *score)
                                                           : residual_limit(a.extent.rows);
  const Wide growth = largest_quotient(score->scales(), absolute_column_sums(b));
  if (columns < solution.x.size2()) solution.x.resize(solution.x.size1(), columns);

  // The error is the inverse times the residual.
  const Wide forward = format_of(a.type).roundoff * growth * largest_finite(solution.x);
  Check check = within(std::move(solution.x), limit, forward);
  check.residual_ratio = [score](const WideMatrix& x, const Array& actual, const Wide& underflow) {
    return (*score)(x, actual, underflow);
  };
  check.inconclusive = solution.failure.empty()
                           ? why_inconclusive(check, growth, solution.weights, a.type)
                           : solution.failure;
  return check;
}

}  // namespace

double residual_limit(std::size_t n) {
  return std::max(16.0, 2 * std::sqrt(static_cast<double>(n)));
}

Check residual_check(const Array& a, const Array& b, Solution solution, std::size_t columns) {
  return check_for(a, b, std::move(solution), columns, false);
}

Array with_probe_column(const Array& b) {
  const std::size_t cols = b.extent.cols + 1;
  Array extended(b.type, Extent::matrix(b.extent.rows, cols));
  const WideRow signs = random_signs(b.extent.rows);
  const Wide largest = largest_finite(widened(b));
  const Wide size = largest > 0 ? largest : Wide(1);
  for (std::size_t i = 0; i < b.extent.rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j)
      extended.set(i * cols + j, j + 1 < cols ? b(i, j) : Wide(signs[i] * size));
  }
  return extended;
}

EliminationProblem elimination_problem(const Array& a, const Array& b, std::size_t columns,
                                       Pivoting pivoting) {
  Solution solution = solve(a, b);
  std::string note;
  std::vector<std::size_t> order = solution.order;
  if (pivoting == Pivoting::None && !std::is_sorted(order.begin(), order.end())) {
    std::sort(order.begin(), order.end());
    if (std::optional<WideRow> weights = unpivoted_weights(a)) {
      const Wide growth = largest_quotient(*weights, solution.weights);
      if (growth > 100) {
        note = fmt::format(
            "the matrix needs pivoting: without it the factors grow {:.2g} times larger",
            static_cast<double>(growth));
      }
      solution.weights = std::move(*weights);
      solution.order = order;
      solution.double_residuals.clear();
    } else if (solution.failure.empty()) {
      // The matrix is regular, so the answer is held to the bound that pivoting reaches.
      note = "the matrix needs pivoting: without it elimination meets a zero pivot";
    }
  }
  return {order, check_for(a, b, std::move(solution), columns, true), note};
}

}  // namespace vclcheck
