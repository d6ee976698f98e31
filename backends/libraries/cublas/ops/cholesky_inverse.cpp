#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::cholesky_inverse {

using contract::CholeskyInverse;

constexpr auto kPotrfBatched = VCLCHECK_SDCZ(cusolverDn, potrfBatched);
constexpr auto kTrsmBatched = VCLCHECK_SDCZ(cublas, trsmBatched);

// There is no batched potri, and potrsBatched takes one column, so this solves L L^H X = I.
void invert(Job& job, const Matrix& x, contract::Role indefinite) {
  const Scratch factors(job, x);
  const Matrix& l = factors.matrix();
  make_identity(job, x);
  const Scratch each_l = addresses_of(job, l);
  const Scratch each_x = addresses_of(job, x);
  const Infos infos(job, x.batch);
  job.timed([&] {
    kPotrfBatched(l.type, Uplo::Lower, l.rows, each_l.data(), l.ld, infos.data(), l.batch);
    for (const Op op : {Op::None, op_for(true, is_complex(l.type))}) {
      kTrsmBatched(l.type, Side::Left, Uplo::Lower, op, Diag::Stored, x.rows, x.cols,
                   Number(l.type, 1), each_l.data(), l.ld, each_x.data(), x.ld, x.batch);
    }
  });
  store_indefinite(job, indefinite, infos.read("potrfBatched"));
}

void run(Job& job, const CholeskyInverse& call) {
  const Matrix a = array_of_structs(job, call);
  invert(job, a, CholeskyInverse::kIndefinite);
  if (call.round_trip) invert(job, a, CholeskyInverse::kIndefiniteAgain);
}

const Implementation kOffer(
    [] {
      return Offering<CholeskyInverse>(all_types(), kLayout)
          .only(&CholeskyInverse::storage, CholeskyInverse::Storage::ArrayOfStructs)
          .hindered_by(without_cusolver());
    },
    run);

}  // namespace vclcheck::cublas::ops::cholesky_inverse
