#include <viennacl/linalg/prod.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::ops::gemm {

template <typename T>
void multiply(Job& job, const contract::Gemm& call) {
  const T alpha = scalar_of<T>(call.alpha);
  const T beta = scalar_of<T>(call.beta);
  auto c = matrix_of<T>(job, kResult);
  with_transposed(matrix_of<T>(job, kA), call.op_a.transposed, [&](const auto& a) {
    with_transposed(matrix_of<T>(job, call.second()), call.op_b.transposed, [&](const auto& b) {
      if (alpha == 1 && beta == 0) {
        c = viennacl::linalg::prod(a, b);
      } else {
        viennacl::linalg::prod_impl(a, b, c, alpha, beta);
      }
    });
  });
}

void run(Job& job, const contract::Gemm& call) {
  visit_real(job.type(), [&](auto zero) { multiply<decltype(zero)>(job, call); });
}

const Implementation kGemm(
    [] { return for_reals<contract::Gemm>().only(&contract::Gemm::batch, 1U); }, run);

}  // namespace vclcheck::ops::gemm
