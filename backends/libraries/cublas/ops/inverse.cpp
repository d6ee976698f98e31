#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::inverse {

using contract::Inverse;

constexpr auto kGetrfBatched = VCLCHECK_SDCZ(cublas, getrfBatched);
constexpr auto kGetriBatched = VCLCHECK_SDCZ(cublas, getriBatched);

void of_one(Job& job, const Inverse& /*call*/) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix result = matrix_of(job, contract::kResult);
  make_identity(job, result);
  job.timed([&] { solve_by_lu(job, factors.matrix(), result); });
}

void of_batch(Job& job, const Inverse& /*call*/) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix& a = factors.matrix();
  const Matrix result = matrix_of(job, contract::kResult);
  const Scratch each_a = addresses_of(job, a);
  const Scratch each_result = addresses_of(job, result);
  const Scratch pivots(job, ScalarType::I32, a.rows, a.batch);
  const Infos infos(job, a.batch);
  job.timed([&] {
    kGetrfBatched(a.type, a.rows, each_a.data(), a.ld, pivots.data(), infos.data(), a.batch);
    kGetriBatched(a.type, a.rows, each_a.data(), a.ld, pivots.data(), each_result.data(), result.ld,
                  infos.data(), a.batch);
  });
  infos.require_no_refusal("getriBatched");
}

Offering<Inverse> offering() {
  return Offering<Inverse>(all_types(), by_columns(kLayout))
      .only(&Inverse::method, Inverse::Method::Lu);
}

const Implementation kOne(
    [] { return offering().at_most(&Inverse::batch, 1).hindered_by(without_cusolver()); }, of_one);
const Implementation kBatch(offering, of_batch);

}  // namespace vclcheck::cublas::ops::inverse
