#include <viennacl/linalg/prod.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::gemv {

template <typename T>
void run(Job& job) {
  const T alpha = job.scalar<T>("alpha");
  const T beta = job.scalar<T>("beta");
  const auto x = job.vector<T>("x");
  auto y = job.vector<T>("result");
  with_transposed(job.matrix<T>("a"), job.parameters().flag("trans_a"), [&](const auto& a) {
    if (beta == 0) {
      y = viennacl::linalg::prod(a, x);
      if (alpha != 1) y *= alpha;
    } else {
      y = viennacl::linalg::prod(a, x) * alpha + y * beta;
    }
  });
}

const Implementation kImplementation("gemv", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { run<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::gemv
