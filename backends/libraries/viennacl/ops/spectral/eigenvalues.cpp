#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

#ifndef VIENNACL_WITH_CUDA
#include <viennacl/linalg/qr-method.hpp>
#endif

namespace vclcheck::ops::eigenvalues {

using contract::Eigenvalues, contract::GeneralEigenvalues;

#ifdef VIENNACL_WITH_CUDA
constexpr const char* kObstacle = "ViennaCL's QR method does not compile with this CUDA toolkit";

template <typename Contract>
void run(Job& /*job*/, const Contract& /*call*/) {
  throw Unsupported(kObstacle);
}
#else
constexpr const char* kObstacle = "";

template <typename Contract>
void run(Job& job, [[maybe_unused]] const Contract& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto a = working_copy<T>(job, kA);
    viennacl::matrix<T> vectors(a.size1(), a.size2());
    std::vector<T> values(a.size1());
    if constexpr (std::is_same_v<Contract, Eigenvalues>) {
      viennacl::linalg::qr_method_sym(a, vectors, values);
      job.store(Contract::kValues, values);
    } else {
      std::vector<T> imaginary(a.size1());
      viennacl::linalg::qr_method_nsm(a, vectors, values, imaginary);
      job.store(Contract::kReal, values);
      job.store(Contract::kImaginary, imaginary);
      if (call.values_only) return;
    }
    assign_result<T>(job, Contract::kVectors, vectors);
  });
}
#endif

template <typename Contract>
Offering<Contract> offering() {
  return for_reals<Contract>()
      .only(&Contract::layout, contract::Layout::Row)
      .hindered_by(kObstacle);
}

Offering<Eigenvalues> symmetric_offering() {
  return offering<Eigenvalues>()
      .only(&Eigenvalues::routine, Eigenvalues::Routine::Any)
      .only(&Eigenvalues::half, contract::Half::Lower)
      .only(&Eigenvalues::values_only, false);
}

const Implementation kSymmetric(symmetric_offering, run<Eigenvalues>);
const Implementation kGeneral(offering<GeneralEigenvalues>, run<GeneralEigenvalues>);

}  // namespace vclcheck::ops::eigenvalues
