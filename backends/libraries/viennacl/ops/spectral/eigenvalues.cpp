#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

#ifndef VIENNACL_WITH_CUDA
#include <viennacl/linalg/qr-method.hpp>
#endif

namespace vclcheck::ops::eigenvalues {

using contract::Eigenvalues;

#ifdef VIENNACL_WITH_CUDA
constexpr const char* kObstacle = "ViennaCL's QR method does not compile with this CUDA toolkit";

void run(Job& /*job*/, const Eigenvalues& /*call*/) {
  throw Unsupported(kObstacle);
}
#else
constexpr const char* kObstacle = "";

void run(Job& job, const Eigenvalues& /*call*/) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto a = working_copy<T>(job, kA);
    viennacl::matrix<T> vectors(a.size1(), a.size2());
    std::vector<T> values(a.size1());
    viennacl::linalg::qr_method_sym(a, vectors, values);
    job.store(Eigenvalues::kValues, values);
    assign_result<T>(job, Eigenvalues::kVectors, vectors);
  });
}
#endif

Offering<Eigenvalues> offering() {
  return for_reals<Eigenvalues>()
      .only(&Eigenvalues::layout, contract::Layout::Row)
      .hindered_by(kObstacle);
}

const Implementation kEigenvalues(offering, run);

}  // namespace vclcheck::ops::eigenvalues
