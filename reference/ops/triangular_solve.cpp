#include <boost/numeric/ublas/triangular.hpp>

#include "reference/algebra/residual.hpp"
#include "reference/problem.hpp"

// Substitution is elimination with one factor, so the residual bound holds with |T| for |L| |U|.
namespace vclcheck::ops::triangular_solve {

void prepare(Setup& setup) {
  const std::string& triangle = setup.parameters().text("triangle");
  const bool lower = triangle == "lower" || triangle == "unit_lower";
  const bool unit = triangle == "unit_lower" || triangle == "unit_upper";
  const Array& a = setup.send("a");
  const std::size_t n = a.extent.rows;
  Array t = setup.parameters().flag("trans_a") ? transposed(a) : a;
  bool singular = false;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = lower ? i + 1 : 0; j < (lower ? n : i); ++j) t.set(i * n + j, 0);
    if (unit) t.set(i * n + i, 1);
    singular = singular || t(i, i) == 0;
  }

  const Array& b = setup.input(setup.has("b") ? "b" : "y");
  Array probed = with_probe_column(b);
  const WideRow ones(n, 1);
  const Weights weights{row_times(ones, n, [&](auto i, auto j) -> Wide { return abs(t(i, j)); }),
                        row_times(ones, n, [&](auto i, auto j) -> Wide { return abs(t(j, i)); })};
  Solution solution{widened(probed), {}, weights, "", {}};
  if (singular) {
    solution.failure = "the triangle is singular";
  } else if (lower) {
    ublas::inplace_solve(widened(t), solution.x, ublas::lower_tag());
  } else {
    ublas::inplace_solve(widened(t), solution.x, ublas::upper_tag());
  }
  setup.count_flops(1, n, n, b.extent.cols);
  setup.update("result", b,
               substitution_check(std::move(t), lower, std::move(probed), std::move(solution),
                                  b.extent.cols));
}

const Registration kRegistration([] {
  return Operation{"triangular_solve",
                   "the solution of T z = y, or of T Z = b, where T is a triangle of op(a)",
                   "residual",
                   real_types(),
                   {Parameter::choice("triangle", "the part of op(a) that is used",
                                      {"lower", "upper", "unit_lower", "unit_upper"}),
                    transpose_parameter("a"), layout_override("b")},
                   linear_system_signature,
                   prepare,
                   {}};
});

}  // namespace vclcheck::ops::triangular_solve
