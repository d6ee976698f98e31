#include "backends/libraries/cublas/scalars.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::cublas::ops::norm {

using contract::Norm;

constexpr auto kAsum = VCLCHECK_FAMILY(cublasSasum, cublasDasum, cublasScasum, cublasDzasum);
constexpr auto kNrm2 = VCLCHECK_FAMILY(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2);

void run(Job& job, const Norm& call) {
  const Vector x = vector_of(job, contract::kX);
  const auto& norm = call.kind == Norm::Kind::L1 ? kAsum : kNrm2;
  store_scalar(job, call.scalars,
               [&](std::byte* result) { norm(job.type(), x.size, x.data, x.increment, result); });
}

// For a negative increment, cuBLAS documents a result of 0 from both.
const Implementation kOffer(
    [] {
      return Offering<Norm>(all_types(), kLayout).only(&Norm::kind, Norm::Kind::L1, Norm::Kind::L2);
    },
    run);

}  // namespace vclcheck::cublas::ops::norm
