#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::cublas::ops::eigenvalues {

using contract::Eigenvalues;

constexpr auto kWorkspace = VCLCHECK_SD(cusolverDn, syevd_bufferSize);
constexpr auto kSyevd = VCLCHECK_SD(cusolverDn, syevd);

void run(Job& job, const Eigenvalues& /*call*/) {
  const Matrix a = copy_of_a_in(job, Eigenvalues::kVectors);
  std::byte* const values = array_of(job, Eigenvalues::kValues);
  int length = 0;
  kWorkspace(a.type, CUSOLVER_EIG_MODE_VECTOR, Uplo::Lower, a.rows, a.data, a.ld, values, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    kSyevd(a.type, CUSOLVER_EIG_MODE_VECTOR, Uplo::Lower, a.rows, a.data, a.ld, values, work.data(),
           length, info.data());
  });
  require_convergence("syevd", info.read("syevd").front());
}

const Implementation kOffer(
    [] {
      return Offering<Eigenvalues>(real_types(), by_columns(kLayout))
          .hindered_by(without_cusolver());
    },
    run);

}  // namespace vclcheck::cublas::ops::eigenvalues
