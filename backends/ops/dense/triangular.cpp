#include <viennacl/linalg/direct_solve.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::triangular {

template <typename Matrix, typename RightHandSide>
void solve(const std::string& triangle, const Matrix& a, RightHandSide& b) {
  namespace linalg = viennacl::linalg;
  if (triangle == "lower") linalg::inplace_solve(a, b, linalg::lower_tag());
  if (triangle == "upper") linalg::inplace_solve(a, b, linalg::upper_tag());
  if (triangle == "unit_lower") linalg::inplace_solve(a, b, linalg::unit_lower_tag());
  if (triangle == "unit_upper") linalg::inplace_solve(a, b, linalg::unit_upper_tag());
}

const Implementation kImplementation("triangular_solve", [](Job& job) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    with_operands<T>(job, job.placement("result").is_matrix, [&](auto operand) {
      auto result = operand("result");
      with_transposed(job.matrix<T>("a"), job.parameters().flag("trans_a"),
                      [&](const auto& a) { solve(job.parameters().text("triangle"), a, result); });
    });
  });
});

}  // namespace vclcheck::ops::triangular
