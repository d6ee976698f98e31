#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::blas::ops::qr {

using contract::Qr;

const Family kGeqrf = Family::lapack("geqrf");

void run(Job& job, const Qr& /*call*/) {
  const Matrix a = copy_of_a_in(job, Qr::kFactors);
  std::byte* const betas = array_of(job, Qr::kBetas);
  const Routine geqrf(kGeqrf, job.type());
  with_workspace(job, [&](std::byte* work, Index length) {
    return geqrf.info({a.rows, a.cols, a.data, a.ld, betas, work, length});
  });
}

const Binding kBinding(Offering<Qr>(all_types(), by_columns(kLayout)), {kGeqrf}, run);

}  // namespace vclcheck::blas::ops::qr
