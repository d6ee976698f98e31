#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

#include <viennacl/linalg/nmf.hpp>

namespace vclcheck::ops::nmf {

void run(Job& job, const contract::Nmf& /*call*/) {
  visit_real(job.type(), [&](auto zero) {
    with_layout(job.placement(kA), [&](auto layout) {
      using T = decltype(zero);
      const auto a = working_copy<T, decltype(layout)>(job, kA);
      auto b = working_copy<T, decltype(layout)>(job, kB);
      auto c = working_copy<T, decltype(layout)>(job, contract::Nmf::kC);
      viennacl::linalg::nmf_config one_step;
      one_step.max_iterations(1);
      viennacl::linalg::nmf(a, b, c, one_step);
      assign_result<T>(job, kB, b);
      assign_result<T>(job, contract::Nmf::kC, c);
    });
  });
}

const Implementation kNmf(for_reals<contract::Nmf>, run);

}  // namespace vclcheck::ops::nmf
