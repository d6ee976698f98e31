#include "backends/worker/operands.hpp"

#ifdef VIENNACL_WITH_OPENCL
#include <viennacl/linalg/svd.hpp>
#endif

namespace vclcheck::ops::svd {

const Implementation kImplementation("svd", []([[maybe_unused]] Job& job) {
#ifdef VIENNACL_WITH_OPENCL
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto a = working_copy<T>(job, "a");
    viennacl::matrix<T> left(a.size1(), a.size1());
    viennacl::matrix<T> right(a.size2(), a.size2());
    viennacl::linalg::svd(a, left, right);
    assign_result<T>(job, "sigma", a);
    assign_result<T>(job, "left", left);
    assign_result<T>(job, "right", right);
  });
#else
  throw Unsupported("ViennaCL has an SVD only for OpenCL");
#endif
});

}  // namespace vclcheck::ops::svd
