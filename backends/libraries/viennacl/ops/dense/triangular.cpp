#include <viennacl/linalg/direct_solve.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/solvers.hpp"

namespace vclcheck::ops::triangular {

template <typename Matrix, typename RightHandSide>
void solve(contract::Triangle triangle, const Matrix& a, RightHandSide& b) {
  namespace linalg = viennacl::linalg;
  switch (triangle) {
    case contract::Triangle::Lower:
      return linalg::inplace_solve(a, b, linalg::lower_tag());
    case contract::Triangle::Upper:
      return linalg::inplace_solve(a, b, linalg::upper_tag());
    case contract::Triangle::UnitLower:
      return linalg::inplace_solve(a, b, linalg::unit_lower_tag());
    case contract::Triangle::UnitUpper:
      return linalg::inplace_solve(a, b, linalg::unit_upper_tag());
  }
}

void run(Job& job, const contract::TriangularSolve& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    with_operands<T>(job, call.on_matrix, [&](auto operand) {
      auto result = operand(kResult);
      with_transposed(matrix_of<T>(job, kA), call.op_a.transposed,
                      [&](const auto& a) { solve(call.triangle, a, result); });
    });
  });
}

const Implementation kTriangularSolve(
    [] {
      return for_reals<contract::TriangularSolve>()
          .only(&contract::TriangularSolve::side, contract::Side::Left)
          .only(&contract::TriangularSolve::alpha, 1.0);
    },
    run);

}  // namespace vclcheck::ops::triangular
