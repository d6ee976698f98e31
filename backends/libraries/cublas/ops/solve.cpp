#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::solve {

using contract::Solve;

constexpr auto kPotrs = VCLCHECK_SDCZ(cusolverDn, potrs);

void solve_by_cholesky(const Job& job, const Matrix& a, const Matrix& b) {
  if (b.empty()) return;
  factor_cholesky(job, Uplo::Lower, a);
  const Infos info(job);
  kPotrs(a.type, Uplo::Lower, a.rows, b.cols, a.data, a.ld, b.data, b.ld, info.data());
  info.require_no_refusal("potrs");
}

template <auto kSolve>
void run(Job& job, const Solve& call) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  with_right_hand_sides(
      job, call, [&](const Matrix& b) { job.timed([&] { kSolve(job, factors.matrix(), b); }); });
}

Offering<Solve> offering(Solve::Method method) {
  return Offering<Solve>(all_types(), by_columns(kLayout))
      .only(&Solve::method, method)
      .hindered_by(without_cusolver());
}

const Implementation kByLu([] { return offering(Solve::Method::Lu); }, run<solve_by_lu>);
const Implementation kByCholesky([] { return offering(Solve::Method::Cholesky); },
                                 run<solve_by_cholesky>);

}  // namespace vclcheck::cublas::ops::solve
