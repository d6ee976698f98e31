#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/mirror.hpp"

namespace vclcheck::blas::ops::cholesky_inverse {

using contract::CholeskyInverse;

const Family kPotrf = Family::lapack("potrf");
const Family kPotri = Family::lapack("potri");

void invert(Job& job, const Matrix& a, contract::Role indefinite) {
  const Routine potrf(kPotrf, a.type);
  const Routine potri(kPotri, a.type);
  std::vector<int> infos(a.batch);
  for (Index i = 0; i < a.batch; ++i) {
    infos[i] = potrf.info({Uplo::Lower, a.rows, a[i].data, a.ld});
    if (infos[i] == 0) infos[i] = potri.info({Uplo::Lower, a.rows, a[i].data, a.ld});
    mirror_half(a[i], Uplo::Lower, true);
  }
  store_indefinite(job, indefinite, infos);
}

void run(Job& job, const CholeskyInverse& call) {
  const Matrix a = array_of_structs(job, call);
  invert(job, a, CholeskyInverse::kIndefinite);
  if (call.round_trip) invert(job, a, CholeskyInverse::kIndefiniteAgain);
}

const Binding kBinding(Offering<CholeskyInverse>(all_types(), kLayout)
                           .only(&CholeskyInverse::storage,
                                 CholeskyInverse::Storage::ArrayOfStructs),
                       {kPotrf, kPotri}, run);

}  // namespace vclcheck::blas::ops::cholesky_inverse
