#include <viennacl/linalg/direct_solve.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "backends/libraries/viennacl/triangle_tags.hpp"
#include "protocol/ops/solvers.hpp"

namespace vclcheck::ops::triangular {

void run(Job& job, const contract::TriangularSolve& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    with_operands<T>(job, call.on_matrix, [&](auto operand) {
      auto result = operand(kResult);
      with_transposed(matrix_of<T>(job, kA), call.op_a.transposed, [&](const auto& a) {
        with_tag(call.triangle, [&](auto tag) { viennacl::linalg::inplace_solve(a, result, tag); });
      });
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
