#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

#ifdef VIENNACL_WITH_OPENMP
#include <viennacl/linalg/bisect.hpp>
#else
#include <viennacl/linalg/bisect_gpu.hpp>
#endif

namespace vclcheck::ops::bisection {

void run(Job& job, const contract::Bisection& /*call*/) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> diagonal(job.placement(kX).count());
    std::vector<T> beside = diagonal;
    std::vector<T> values = diagonal;
    viennacl::copy(vector_of<T>(job, kX), diagonal);
    viennacl::copy(vector_of<T>(job, kY), beside);
#ifdef VIENNACL_WITH_OPENMP
    values = viennacl::linalg::bisect(diagonal, beside);
#else
    viennacl::linalg::bisect(diagonal, beside, values);
#endif
    viennacl::vector<T> result(values.size());
    viennacl::copy(values, result);
    assign_result<T>(job, kResult, result);
  });
}

const Implementation kBisection(for_reals<contract::Bisection>, run);

}  // namespace vclcheck::ops::bisection
