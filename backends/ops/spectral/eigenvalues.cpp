#include "backends/worker/operands.hpp"

#ifndef VIENNACL_WITH_CUDA
#include <viennacl/linalg/qr-method.hpp>
#endif

namespace vclcheck::ops::eigenvalues {

const Implementation kImplementation("eigenvalues", []([[maybe_unused]] Job& job) {
#ifdef VIENNACL_WITH_CUDA
  throw Unsupported("ViennaCL's QR method does not compile with this CUDA toolkit");
#else
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto a = working_copy<T>(job, "a");
    viennacl::matrix<T> vectors(a.size1(), a.size2());
    std::vector<T> values(a.size1());
    viennacl::linalg::qr_method_sym(a, vectors, values);
    job.store("values", values);
    assign_result<T>(job, "vectors", vectors);
  });
#endif
});

}  // namespace vclcheck::ops::eigenvalues
