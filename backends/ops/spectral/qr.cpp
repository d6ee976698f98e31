#include <viennacl/linalg/qr.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::qr {

// Returns R and the Householder vectors in one matrix; the harness forms Q from them.
const Implementation kImplementation("qr", [](Job& job) {
  visit_real(job.type(), [&](auto zero) {
    with_layout(job.placement("a"), [&](auto layout) {
      using T = decltype(zero);
      auto factors = working_copy<T, decltype(layout)>(job, "a");
      job.store<T>("betas", viennacl::linalg::inplace_qr(factors));
      assign_result<T>(job, "factors", factors);
    });
  });
});

}  // namespace vclcheck::ops::qr
