#include <viennacl/linalg/norm_1.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_frobenius.hpp>
#include <viennacl/linalg/norm_inf.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::ops::norm {

namespace linalg = viennacl::linalg;
using contract::Norm;

template <typename T>
T evaluate(Job& job, const Norm& call) {
  if (call.kind == Norm::Kind::L1)
    return evaluate_scalar<T>(call.scalars, linalg::norm_1(vector_of<T>(job, kX)));
  if (call.kind == Norm::Kind::Inf)
    return evaluate_scalar<T>(call.scalars, linalg::norm_inf(vector_of<T>(job, kX)));
  if constexpr (std::is_floating_point_v<T>) {
    if (call.kind == Norm::Kind::L2)
      return evaluate_scalar<T>(call.scalars, linalg::norm_2(vector_of<T>(job, kX)));
    if (call.kind == Norm::Kind::Frobenius)
      return evaluate_scalar<T>(call.scalars, linalg::norm_frobenius(matrix_of<T>(job, kA)));
  }
  throw std::logic_error("unknown norm");
}

void run(Job& job, const Norm& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    job.store<T>(kResult, {evaluate<T>(job, call)});
  });
}

Offering<Norm> of_vector() {
  return with_reductions(for_numbers<Norm>())
      .only(&Norm::matrices, false)
      .only(&Norm::kind, Norm::Kind::L1, Norm::Kind::L2, Norm::Kind::Inf);
}

Offering<Norm> of_matrix() {
  return with_reductions(for_reals<Norm>())
      .only(&Norm::matrices, true)
      .only(&Norm::kind, Norm::Kind::Frobenius);
}

const Implementation kOfVector(of_vector, run);
const Implementation kOfMatrix(of_matrix, run);

}  // namespace vclcheck::ops::norm
