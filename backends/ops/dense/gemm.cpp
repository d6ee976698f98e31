#include <viennacl/linalg/prod.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::gemm {

template <typename T>
void run(Job& job) {
  const T alpha = job.scalar<T>("alpha");
  const T beta = job.scalar<T>("beta");
  auto c = job.matrix<T>("result");
  with_transposed(job.matrix<T>("a"), job.parameters().flag("trans_a"), [&](const auto& a) {
    with_transposed(job.matrix<T>("b"), job.parameters().flag("trans_b"), [&](const auto& b) {
      if (alpha == 1 && beta == 0) {
        c = viennacl::linalg::prod(a, b);
      } else {
        viennacl::linalg::prod_impl(a, b, c, alpha, beta);
      }
    });
  });
}

const Implementation kImplementation("gemm", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { run<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::gemm
