#include <viennacl/linalg/prod.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::outer {

const Implementation kImplementation("outer", [](Job& job) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const T alpha = job.scalar<T>("alpha");
    const auto x = job.vector<T>("x");
    const auto y = job.vector<T>("y");
    auto result = job.matrix<T>("result");
    if (job.parameters().flag("update")) {
      result += alpha * viennacl::linalg::outer_prod(x, y);
    } else if (alpha == 1) {
      result = viennacl::linalg::outer_prod(x, y);
    } else {
      result = alpha * viennacl::linalg::outer_prod(x, y);
    }
  });
});

}  // namespace vclcheck::ops::outer
