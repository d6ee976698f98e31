#include "reference/algebra/systems.hpp"

#include <fmt/format.h>

#include <boost/numeric/ublas/triangular.hpp>

#include "reference/algebra/complex.hpp"

namespace vclcheck {
namespace {

/// The same check for a result of `rows` x `cols` components, of which number i is number
/// `inner_index(i)` of the old one.
template <typename Index>
Check rearranged(Check check, std::size_t rows, std::size_t cols, Extent inner_extent,
                 ScalarType inner_type, Index inner_index) {
  const auto inner = std::make_shared<const WideMatrix>(std::move(check.reference));
  check.reference = WideMatrix(rows, cols);
  for (std::size_t i = 0; i < rows * cols; ++i)
    check.reference.data()[i] = inner->data()[inner_index(i)];
  auto& score = std::get<Residual>(check.rule).score;
  score = [=, inner_score = score](const WideMatrix&, const Array& actual,
                                   const Arithmetic& arithmetic) {
    Array values(inner_type, inner_extent);
    for (std::size_t i = 0; i < rows * cols; ++i) values.set(inner_index(i), actual[i]);
    return inner_score(*inner, values, arithmetic);
  };
  return check;
}

/// The elimination of the real system of twice the size has factors of the same size as the
/// complex one, but other roundings, so its limit is not sharpened.
Check complex_solution_check(const Array& a, const Array& b, const Array& probed,
                             Pivoting pivoting) {
  const std::size_t cols = b.extent.cols;
  const std::size_t rows = b.extent.rows;
  return rearranged(
      elimination_problem(acting_on_columns(a), probed, cols, pivoting, Sharpening::None).check,
      rows, 2 * cols, Extent::matrix(2 * rows, cols), component_of(a.type),
      [cols](std::size_t i) { return (i / (2 * cols) * 2 + i % 2) * cols + i / 2 % cols; });
}

Check one_sided_inverse_check(const Array& a, Pivoting pivoting) {
  const std::size_t n = a.extent.rows;
  const Array ones = identity(a.type, n);
  if (is_complex(a.type)) return complex_solution_check(a, ones, as_columns(ones), pivoting);
  return elimination_problem(a, ones, n, pivoting).check;
}

double share_of(const Residual::Score& score) {
  return score.ratio / score.limit;
}

}  // namespace

Check solution_check(const Array& a, const Array& b, Pivoting pivoting) {
  const Array probed = with_probe_column(as_columns(b));
  if (is_complex(a.type)) return complex_solution_check(a, b, probed, pivoting);
  return elimination_problem(a, probed, b.extent.cols, pivoting).check;
}

// Substitution is elimination with one factor, so the residual bound holds with |T| for |L| |U|.
Check triangular_check(const Array& t, bool lower, const Array& b) {
  if (is_complex(t.type)) return solution_check(t, b);
  const std::size_t n = t.extent.rows;
  Array probed = with_probe_column(b);
  const WideRow ones(n, 1);
  const Weights weights{row_times(ones, n, [&](auto i, auto j) -> Wide { return abs(t(i, j)); }),
                        row_times(ones, n, [&](auto i, auto j) -> Wide { return abs(t(j, i)); })};
  Solution solution{widened(probed), {}, weights, "", {}};
  for (std::size_t i = 0; i < n; ++i) {
    if (t(i, i) == 0) solution.failure = "the triangle is singular";
  }
  if (solution.failure.empty() && lower)
    ublas::inplace_solve(widened(t), solution.x, ublas::lower_tag());
  if (solution.failure.empty() && !lower)
    ublas::inplace_solve(widened(t), solution.x, ublas::upper_tag());
  return substitution_check(t, lower, std::move(probed), std::move(solution), b.extent.cols);
}

Check inverse_check(const Array& a) {
  Check check = one_sided_inverse_check(a, Pivoting::Host);
  auto& score = std::get<Residual>(check.rule).score;
  score = [right = score, matrix = std::make_shared<const Array>(a)](
              const WideMatrix& reference, const Array& actual, const Arithmetic& arithmetic) {
    const Residual::Score first = right(reference, actual, arithmetic);
    if (share_of(first) <= 1) return first;
    const Check left = one_sided_inverse_check(transposed(*matrix), Pivoting::EitherSide);
    const Residual::Score second =
        std::get<Residual>(left.rule).score(left.reference, transposed(actual), arithmetic);
    return Residual::Score{std::min(first.ratio, share_of(second) * first.limit), first.limit};
  };
  return check;
}

Check transposed_check(Check check, ScalarType type) {
  const std::size_t parts = components_in(type);
  const std::size_t rows = check.reference.size1();
  const std::size_t cols = check.reference.size2() / parts;
  return rearranged(std::move(check), cols, rows * parts, Extent::matrix(rows, cols), type,
                    [=](std::size_t i) {
                      return (i / parts % rows * cols + i / parts / rows) * parts + i % parts;
                    });
}

Check stacked_checks(std::vector<Check> checks) {
  const std::size_t size = checks.front().reference.data().size();
  const double limit = std::get<Residual>(checks.front().rule).limit;
  Check all{
      zeros(checks.size() * checks.front().reference.size1(), checks.front().reference.size2()),
      {}};
  std::vector<bool> waived;
  std::string why;
  Wide admitted = 0;
  for (std::size_t b = 0; b < checks.size(); ++b) {
    Check& one = checks[b];
    const auto& rule = std::get<Residual>(one.rule);
    const Wide own = rule.limit * rule.error / largest_finite(one.reference);
    if (one.inconclusive.empty() && own > 0.1)
      one.inconclusive = "too ill-conditioned for one digit";
    waived.insert(waived.end(), size, !one.inconclusive.empty());
    if (one.inconclusive.empty()) {
      std::copy_n(one.reference.data().begin(), size, all.reference.data().begin() + b * size);
      admitted = std::max(admitted, own);
    } else if (why.empty()) {
      why = fmt::format("the first is matrix {} of the batch: {}", b, one.inconclusive);
    }
  }
  const auto parts = std::make_shared<const std::vector<Check>>(std::move(checks));
  const auto score = [parts, limit](const WideMatrix&, const Array& actual,
                                    const Arithmetic& arithmetic) {
    double worst = 0;
    for (std::size_t b = 0; b < parts->size(); ++b) {
      const Check& one = (*parts)[b];
      if (!one.inconclusive.empty()) continue;
      const auto& rule = std::get<Residual>(one.rule);
      worst = std::max(worst, share_of(rule.score(
                                  one.reference, matrix_of(actual, b, parts->size()), arithmetic)));
    }
    return Residual::Score{worst * limit, limit};
  };
  all.rule = Residual{limit, admitted * largest_finite(all.reference) / limit, 1, score};
  all.waive(std::move(waived), why);
  return all;
}

}  // namespace vclcheck
