#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::cublas::ops::svd {

using contract::Svd;

constexpr auto kWorkspace = VCLCHECK_SD(cusolverDn, gesvd_bufferSize);
constexpr auto kGesvd = VCLCHECK_SD(cusolverDn, gesvd);
constexpr signed char kAllVectors = 'A';

// This gesvd takes no wide matrix, so it gets the transpose, whose vectors change sides.
void run(Job& job, const Svd& /*call*/) {
  const Matrix given = matrix_of(job, contract::kA);
  const bool wide = given.cols > given.rows;
  const Scratch tall(job, given.type, std::max(given.rows, given.cols),
                     std::min(given.rows, given.cols));
  const Matrix& a = tall.matrix();
  wide ? assign(Op::Transpose, given, a) : copy(given, a);

  const Matrix u = matrix_of(job, wide ? Svd::kRight : Svd::kLeft);
  const Scratch v_transposed(job, a.type, a.cols, a.cols);
  const Scratch values(job, a.type, a.cols);
  const Scratch unconverged(job, a.type, a.cols);
  int length = 0;
  kWorkspace(a.type, a.rows, a.cols, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    kGesvd(a.type, kAllVectors, kAllVectors, a.rows, a.cols, a.data, a.ld, values.data(), u.data,
           u.ld, v_transposed.data(), v_transposed.matrix().ld, work.data(), length,
           unconverged.data(), info.data());
  });
  require_convergence("gesvd", info.read("gesvd").front());
  spread_diagonal(values, matrix_of(job, Svd::kSigma));
  assign(Op::Transpose, v_transposed.matrix(), matrix_of(job, wide ? Svd::kLeft : Svd::kRight));
}

const Implementation kOffer(
    [] { return Offering<Svd>(real_types(), by_columns(kLayout)).hindered_by(without_cusolver()); },
    run);

}  // namespace vclcheck::cublas::ops::svd
