#include "reference/algebra/residual.hpp"

#include <fmt/format.h>

#include <memory>

#include "reference/algebra/residual_score.hpp"

namespace vclcheck {
namespace {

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
  double host = 0;
  if (known) {
    host = static_cast<double>(largest_quotient(solution.double_residuals, score.scales()) /
                               format_of(a.type).roundoff);
  } else {
    const Array x =
        solve_in_own_precision(permuted_rows(a, solution.order), permuted_rows(b, solution.order));
    if (!all_finite(x)) return general;
    for (const ResidualScore::Ratios& column : score(solution.x, x, 0))
      host = std::max(host, column.overall);
  }
  return std::min(general, 8 * host + floor);
}

Wide largest_of(const WideRow& values) {
  return values.empty() ? Wide(0) : *std::max_element(values.begin(), values.end());
}

std::string why_inconclusive(double limit, const Wide& growth, const Solution& solution,
                             const ResidualScore& score, ScalarType type) {
  const Format format = format_of(type);
  if (!solution.failure.empty()) return solution.failure;
  if (limit * format.roundoff * growth >= 0.5) {
    return fmt::format(
        "too ill-conditioned for {}: with norm1(|L||U||X|) = {:.2g}, rounding can explain a result "
        "with no correct digit",
        name_of(type), static_cast<double>(growth));
  }
  if (std::max({Wide(2 * largest_finite(solution.x)), largest_of(solution.weights.columns),
                largest_of(score.scales())}) > format.highest) {
    return fmt::format("the elimination or its result may overflow {}", name_of(type));
  }
  return "";
}

/// Solves for one column of the right-hand sides, as the textbooks do.
using HostSolver = std::function<Array(std::size_t column, textbook::Form)>;

Array column_of(const Array& b, std::size_t column) {
  return gather(b, Extent::vector(b.extent.rows),
                [&](auto i, auto) { return i * b.extent.cols + column; });
}

Residual::Score scored(const ResidualScore& score, double limit, const HostSolver& host,
                       const WideMatrix& x, const Array& actual, const Arithmetic& arithmetic) {
  const Format format = format_of(actual.type);
  const Wide underflow = arithmetic.flushes ? format.smallest_normal : format.smallest;
  // A single row has no errors to average, and so keeps the general limit.
  const auto ratio_of = [row_share = limit / residual_limit(x.size1())](const auto& column) {
    return std::max(column.overall, column.worst_row * row_share);
  };
  double ratio = 0;
  std::size_t worst = 0;
  const std::vector<ResidualScore::Ratios> columns = score(x, actual, underflow);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (ratio_of(columns[j]) > ratio) ratio = ratio_of(columns[worst = j]);
  }
  return {ratio, limit_for(ratio, limit, x.size1(), arithmetic, [&](textbook::Form form) {
            const Array solved = host(worst, form);
            return all_finite(solved) ? ratio_of(score(x, solved, underflow, worst).at(0)) : 0;
          })};
}

Check check_for(const Array& a, const Array& b, Solution solution, std::size_t columns,
                bool sharpen, HostSolver host) {
  const auto score = std::make_shared<const ResidualScore>(a, solution.x, solution.weights);
  const double limit = sharpen && solution.failure.empty() ? sharpened_limit(a, b, solution, *score)
                                                           : residual_limit(a.extent.rows);
  const Wide growth = largest_quotient(score->scales(), absolute_column_sums(b));
  if (columns < solution.x.size2()) solution.x.resize(solution.x.size1(), columns);
  std::string inconclusive = why_inconclusive(limit, growth, solution, *score, a.type);

  // The error is the inverse times the residual.
  const Wide reach = growth * largest_finite(solution.x);
  const Wide scale = largest_of(score->scales());
  Residual rule{limit, format_of(a.type).roundoff * reach,
                scale > 0 ? Wide(1 + reach * score->underflows() / scale) : Wide(1),
                [score, limit, host = std::move(host)](const auto&... arguments) {
                  return scored(*score, limit, host, arguments...);
                }};
  Check check{std::move(solution.x), std::move(rule)};
  check.inconclusive = std::move(inconclusive);
  return check;
}

/// Empty if there is none. `unpivoted` is missing after a zero pivot.
std::string need_of_pivoting(const std::optional<Weights>& unpivoted, const Solution& pivoted) {
  const std::string start = "the matrix needs pivoting: without it ";
  if (!unpivoted) return pivoted.failure.empty() ? start + "elimination meets a zero pivot" : "";
  const auto growth =
      static_cast<double>(largest_quotient(unpivoted->columns, pivoted.weights.columns));
  return growth > 100 ? start + fmt::format("the factors grow {:.2g} times larger", growth) : "";
}

}  // namespace

double residual_limit(std::size_t n) {
  return std::max(16.0, 2 * std::sqrt(static_cast<double>(n)));
}

double limit_for(double ratio, double usual, std::size_t n, const Arithmetic& arithmetic,
                 const std::function<double(textbook::Form)>& host_ratio) {
  const double proved = std::max(usual, 3 * static_cast<double>(n));
  if (arithmetic.truncates) return 2 * proved;
  double limit = usual;
  for (const textbook::Form form : textbook::kForms) {
    if (ratio > limit && ratio <= proved) limit = std::clamp(4 * host_ratio(form), limit, proved);
  }
  return limit;
}

Check substitution_check(Array t, bool lower, Array b, Solution solution, std::size_t columns) {
  const auto system = std::make_shared<const std::pair<Array, Array>>(std::move(t), std::move(b));
  return check_for(system->first, system->second, std::move(solution), columns, false,
                   [system, lower](std::size_t column, textbook::Form form) {
                     return textbook::substituted(system->first, {lower, false},
                                                  column_of(system->second, column), form);
                   });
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
                                       Pivoting pivoting, Sharpening sharpening) {
  Solution solution = solve(a, b);
  std::string note;
  std::vector<std::size_t> order = solution.order;
  if (pivoting == Pivoting::EitherSide) {
    const Weights turned = solve(transposed(a), column_of(b, 0)).weights;
    solution.weights.raise_to({turned.rows, turned.columns});
  } else if (pivoting != Pivoting::Host && !std::is_sorted(order.begin(), order.end())) {
    std::optional<Weights> weights = unpivoted_weights(a);
    note = need_of_pivoting(weights, solution);
    if (pivoting == Pivoting::Lent && !note.empty())
      note = "the library does not pivot, so the host ordered the rows for it, as " + note;
    if (pivoting == Pivoting::None) std::sort(order.begin(), order.end());
    // After a zero pivot in a regular matrix, the answer is held to the bound that pivoting
    // reaches.
    if (pivoting == Pivoting::None && weights) {
      // The reference pivots all the same, and its own residual must stay below the unit.
      solution.weights.multiply_by(0x1p-8);
      solution.weights.raise_to(*weights);
      solution.order = order;
      solution.double_residuals.clear();
    }
  }
  const auto system = std::make_shared<const std::pair<Array, Array>>(
      permuted_rows(a, solution.order), permuted_rows(b, solution.order));
  const auto host = [system](std::size_t column, textbook::Form form) {
    const Array factors = textbook::factors(system->first, form);
    return textbook::substituted(
        factors, {false, false},
        textbook::substituted(factors, {true, true}, column_of(system->second, column), form),
        form);
  };
  return {order,
          check_for(a, b, std::move(solution), columns, sharpening == Sharpening::ByTheHost, host),
          note};
}

}  // namespace vclcheck
