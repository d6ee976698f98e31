#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::cholesky {

using contract::Cholesky;

// The factor of the transpose, in the other half, is the transpose of the factor.
void run(Job& job, const Cholesky& call) {
  const Matrix a = matrix_of(job, contract::kResult);
  store_indefinite(job, Cholesky::kIndefinite, {factor_cholesky(job, uplo_for(call.half, a), a)});
}

const Implementation kOffer(
    [] { return Offering<Cholesky>(all_types(), kLayout).hindered_by(without_cusolver()); }, run);

}  // namespace vclcheck::cublas::ops::cholesky
