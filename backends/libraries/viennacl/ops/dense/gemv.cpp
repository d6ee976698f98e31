#include <viennacl/linalg/prod.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::ops::gemv {

template <typename T>
void multiply(Job& job, const contract::Gemv& call) {
  const T alpha = scalar_of<T>(call.alpha);
  const T beta = scalar_of<T>(call.beta);
  const auto x = vector_of<T>(job, kX);
  auto y = vector_of<T>(job, kResult);
  with_transposed(matrix_of<T>(job, kA), call.op_a.transposed, [&](const auto& a) {
    if (beta == 0) {
      y = viennacl::linalg::prod(a, x);
      if (alpha != 1) y *= alpha;
    } else {
      y = viennacl::linalg::prod(a, x) * alpha + y * beta;
    }
  });
}

void run(Job& job, const contract::Gemv& call) {
  visit_real(job.type(), [&](auto zero) { multiply<decltype(zero)>(job, call); });
}

const Implementation kGemv(for_reals<contract::Gemv>, run);

}  // namespace vclcheck::ops::gemv
