#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::cublas::ops::eigenvalues {

using contract::Eigenvalues;
using Which = Eigenvalues::Routine;

#define VCLCHECK_SYMMETRIC(stem)                                                 \
  VCLCHECK_FAMILY(cusolverDnSsy##stem, cusolverDnDsy##stem, cusolverDnChe##stem, \
                  cusolverDnZhe##stem)

constexpr auto kSyevdWorkspace = VCLCHECK_SYMMETRIC(evd_bufferSize);
constexpr auto kSyevd = VCLCHECK_SYMMETRIC(evd);
constexpr auto kSyevjWorkspace = VCLCHECK_SYMMETRIC(evj_bufferSize);
constexpr auto kSyevj = VCLCHECK_SYMMETRIC(evj);

/// The two routines differ only in the `settings` behind their other arguments.
template <typename Workspace, typename Decompose, typename... Settings>
void run(Job& job, const Eigenvalues& call, const char* name, const Workspace& workspace,
         const Decompose& decompose, Settings... settings) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix a = call.values_only ? copy_of_a.matrix() : copy_of_a_in(job, Eigenvalues::kVectors);
  const cusolverEigMode_t mode =
      call.values_only ? CUSOLVER_EIG_MODE_NOVECTOR : CUSOLVER_EIG_MODE_VECTOR;
  const Uplo uplo = uplo_of(call.half);
  std::byte* const values = array_of(job, Eigenvalues::kValues);
  int length = 0;
  workspace(a.type, mode, uplo, a.rows, a.data, a.ld, values, &length, settings...);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    decompose(a.type, mode, uplo, a.rows, a.data, a.ld, values, work.data(), length, info.data(),
              settings...);
  });
  require_convergence(name, info.read(name).front());
}

void by_division(Job& job, const Eigenvalues& call) {
  run(job, call, "syevd", kSyevdWorkspace, kSyevd);
}

void by_rotations(Job& job, const Eigenvalues& call) {
  run(job, call, "syevj", kSyevjWorkspace, kSyevj, jacobi_settings<syevjInfo>("SyevjInfo").get());
}

template <Which... kRoutines>
Offering<Eigenvalues> offering() {
  return Offering<Eigenvalues>(all_types(), by_columns(kLayout))
      .only(&Eigenvalues::routine, kRoutines...)
      .hindered_by(without_cusolver());
}

const Implementation kByDivision(offering<Which::Any, Which::Syevd>, by_division);
const Implementation kByRotations(offering<Which::Syevj>, by_rotations);

}  // namespace vclcheck::cublas::ops::eigenvalues
