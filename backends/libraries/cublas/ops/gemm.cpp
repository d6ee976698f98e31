#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::gemm {

using contract::Gemm;

constexpr auto kGemm = VCLCHECK_SDCZ(cublas, gemm);
constexpr auto kGemmBatched = VCLCHECK_SDCZ(cublas, gemmStridedBatched);

void run(Job& job, const Gemm& call) {
  const auto [a, b, c, op_a, op_b, k] = GemmArguments(job, call);
  const Number alpha(job.type(), call.alpha);
  const Number beta(job.type(), call.beta);
  if (c.batch == 1) {
    kGemm(job.type(), op_a, op_b, c.rows, c.cols, k, alpha, a.data, a.ld, b.data, b.ld, beta,
          c.data, c.ld);
  } else {
    kGemmBatched(job.type(), op_a, op_b, c.rows, c.cols, k, alpha, a.data, a.ld, a.stride, b.data,
                 b.ld, b.stride, beta, c.data, c.ld, c.stride, c.batch);
  }
}

const Implementation kOffer([] { return Offering<Gemm>(all_types(), kLayout); }, run);

}  // namespace vclcheck::cublas::ops::gemm
