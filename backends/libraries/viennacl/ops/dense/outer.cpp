#include <viennacl/linalg/prod.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::ops::outer {

void run(Job& job, const contract::Outer& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const T alpha = scalar_of<T>(call.alpha);
    const auto x = vector_of<T>(job, kX);
    const auto y = vector_of<T>(job, kY);
    auto result = matrix_of<T>(job, kResult);
    if (call.update) {  // NOLINT(bugprone-branch-clone): it mistakes += for = in a template.
      result += alpha * viennacl::linalg::outer_prod(x, y);
    } else if (alpha == 1) {
      result = viennacl::linalg::outer_prod(x, y);
    } else {
      result = alpha * viennacl::linalg::outer_prod(x, y);
    }
  });
}

const Implementation kOuter(for_reals<contract::Outer>, run);

}  // namespace vclcheck::ops::outer
