#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::cublas::ops::svd {

using contract::Svd;

constexpr auto kGesvdWorkspace = VCLCHECK_SDCZ(cusolverDn, gesvd_bufferSize);
constexpr auto kGesvd = VCLCHECK_SDCZ(cusolverDn, gesvd);
constexpr auto kGesvdjWorkspace = VCLCHECK_SDCZ(cusolverDn, gesvdj_bufferSize);
constexpr auto kGesvdj = VCLCHECK_SDCZ(cusolverDn, gesvdj);

// This gesvd takes no wide matrix, so it gets the adjoint, whose vectors change sides.
void by_iteration(Job& job, const Svd& call) {
  const Matrix given = matrix_of(job, contract::kA);
  const Scratch tall(job, given.type, std::max(given.rows, given.cols),
                     std::min(given.rows, given.cols));
  const Matrix& a = tall.matrix();
  call.wide ? assign(Op::Adjoint, given, a) : copy(given, a);

  const bool has_vectors = call.vectors != Svd::Vectors::None;
  const auto wanted = static_cast<signed char>("ASN"[static_cast<std::size_t>(call.vectors)]);
  const Matrix u = has_vectors ? matrix_of(job, call.wide ? Svd::kRight : Svd::kLeft) : a;
  const Scratch adjoint(job, a.type, a.cols, a.cols);
  const Scratch values(job, component_of(a.type), a.cols);
  const Scratch unconverged(job, component_of(a.type), 5 * a.cols);
  int length = 0;
  kGesvdWorkspace(a.type, a.rows, a.cols, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    kGesvd(a.type, wanted, wanted, a.rows, a.cols, a.data, a.ld, values.data(), u.data, u.ld,
           adjoint.data(), adjoint.matrix().ld, work.data(), length, unconverged.data(),
           info.data());
  });
  require_convergence("gesvd", info.read("gesvd").front());
  spread_diagonal(values, matrix_of(job, Svd::kSigma));
  if (has_vectors)
    assign(Op::Adjoint, adjoint.matrix(), matrix_of(job, call.wide ? Svd::kLeft : Svd::kRight));
}

void by_rotations(Job& job, const Svd& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const Index rank = std::min(a.rows, a.cols);
  const bool has_vectors = call.vectors != Svd::Vectors::None;
  const cusolverEigMode_t mode =
      has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  const int thin = call.vectors == Svd::Vectors::Full ? 0 : 1;
  // It works in these also if nobody wants the vectors.
  const Scratch spare_u(job, a.type, a.rows, rank);
  const Scratch spare_v(job, a.type, a.cols, rank);
  const Matrix u = has_vectors ? matrix_of(job, Svd::kLeft) : spare_u.matrix();
  const Matrix v = has_vectors ? matrix_of(job, Svd::kRight) : spare_v.matrix();
  const Scratch values(job, component_of(a.type), rank);
  const auto settings = jacobi_settings<gesvdjInfo>("GesvdjInfo");
  int length = 0;
  kGesvdjWorkspace(a.type, mode, thin, a.rows, a.cols, a.data, a.ld, values.data(), u.data, u.ld,
                   v.data, v.ld, &length, settings.get());
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    kGesvdj(a.type, mode, thin, a.rows, a.cols, a.data, a.ld, values.data(), u.data, u.ld, v.data,
            v.ld, work.data(), length, info.data(), settings.get());
  });
  require_convergence("gesvdj", info.read("gesvdj").front());
  spread_diagonal(values, matrix_of(job, Svd::kSigma));
}

template <Svd::Routine... kRoutines>
Offering<Svd> offering() {
  return Offering<Svd>(all_types(), by_columns(kLayout))
      .only(&Svd::routine, kRoutines...)
      .hindered_by(without_cusolver());
}

const Implementation kByIteration(offering<Svd::Routine::Any, Svd::Routine::Gesvd>, by_iteration);
const Implementation kByRotations(offering<Svd::Routine::Gesvdj>, by_rotations);

}  // namespace vclcheck::cublas::ops::svd
