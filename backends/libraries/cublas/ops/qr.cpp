#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::cublas::ops::qr {

using contract::Qr;

constexpr auto kWorkspace = VCLCHECK_SDCZ(cusolverDn, geqrf_bufferSize);
constexpr auto kGeqrf = VCLCHECK_SDCZ(cusolverDn, geqrf);

void run(Job& job, const Qr& /*call*/) {
  const Matrix a = copy_of_a_in(job, Qr::kFactors);
  int length = 0;
  kWorkspace(a.type, a.rows, a.cols, a.data, a.ld, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  job.timed([&] {
    kGeqrf(a.type, a.rows, a.cols, a.data, a.ld, array_of(job, Qr::kBetas), work.data(), length,
           info.data());
  });
  info.require_no_refusal("geqrf");
}

const Implementation kOffer(
    [] { return Offering<Qr>(all_types(), by_columns(kLayout)).hindered_by(without_cusolver()); },
    run);

}  // namespace vclcheck::cublas::ops::qr
