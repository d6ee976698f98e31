#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

#ifdef VIENNACL_WITH_OPENCL
#include <viennacl/linalg/svd.hpp>
#endif

namespace vclcheck::ops::svd {

using contract::Svd;

#ifdef VIENNACL_WITH_OPENCL
constexpr const char* kObstacle = "";

void run(Job& job, const Svd& /*call*/) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto a = working_copy<T>(job, kA);
    viennacl::matrix<T> left(a.size1(), a.size1());
    viennacl::matrix<T> right(a.size2(), a.size2());
    viennacl::linalg::svd(a, left, right);
    assign_result<T>(job, Svd::kSigma, a);
    assign_result<T>(job, Svd::kLeft, left);
    assign_result<T>(job, Svd::kRight, right);
  });
}
#else
constexpr const char* kObstacle = "ViennaCL has an SVD only for OpenCL";

void run(Job& /*job*/, const Svd& /*call*/) {
  throw Unsupported(kObstacle);
}
#endif

Offering<Svd> offering() {
  return for_reals<Svd>()
      .only(&Svd::layout, contract::Layout::Row)
      .only(&Svd::wide, false)
      .only(&Svd::routine, Svd::Routine::Any)
      .only(&Svd::vectors, Svd::Vectors::Full)
      .hindered_by(kObstacle);
}

const Implementation kSvd(offering, run);

}  // namespace vclcheck::ops::svd
