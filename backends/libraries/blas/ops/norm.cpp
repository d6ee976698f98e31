#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::blas::ops::norm {

using contract::Norm;

const Family kAsum{Family::Part::Blas, {"sasum", "dasum", "scasum", "dzasum"}};
const Family kNrm2{Family::Part::Blas, {"snrm2", "dnrm2", "scnrm2", "dznrm2"}};
const Family kLange = Family::lapack("lange");

void of_vector(Job& job, const Norm& call) {
  const Vector x = vector_of(job, contract::kX);
  const Routine norm(call.kind == Norm::Kind::L1 ? kAsum : kNrm2, job.type());
  store(job, contract::kResult, norm.real({x.size, x.data, x.increment}));
}

void of_matrix(Job& job, const Norm& /*call*/) {
  const Matrix a = matrix_of(job, contract::kA);
  const Number unused_work(job.type());
  store(job, contract::kResult,
        Routine(kLange, job.type())
            .real({Letter::Frobenius, a.rows, a.cols, a.data, a.ld, unused_work}));
}

Offering<Norm> offering(Norm::Kind kind, LayoutRules layout) {
  return Offering<Norm>(all_types(), layout)
      .only(&Norm::kind, kind)
      .only(&Norm::scalars, contract::Scalars::Host);
}

const Binding kL1(offering(Norm::Kind::L1, kLayout), {kAsum}, of_vector);
const Binding kL2(offering(Norm::Kind::L2, backward(kLayout)), {kNrm2}, of_vector);
const Binding kFrobenius(offering(Norm::Kind::Frobenius, kLayout), {kLange}, of_matrix);

}  // namespace vclcheck::blas::ops::norm
