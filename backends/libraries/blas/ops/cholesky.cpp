#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::cholesky {

const Family kPotrf = Family::lapack("potrf");

// The factor of the transpose, in the other half, is the transpose of the factor.
void run(Job& job, const contract::Cholesky& call) {
  const Matrix a = matrix_of(job, contract::kResult);
  const int info = Routine(kPotrf, job.type()).info({uplo_for(call.half, a), a.rows, a.data, a.ld});
  store_indefinite(job, contract::Cholesky::kIndefinite, {info});
}

const Binding kBinding(Offering<contract::Cholesky>(all_types(), kLayout), {kPotrf}, run);

}  // namespace vclcheck::blas::ops::cholesky
