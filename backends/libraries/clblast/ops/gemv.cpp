#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::clblast::gemv_op {

using contract::Gemv;

constexpr auto kGemv = CLBLAST_ALL(gemv);

void run(Job& job, const Gemv& call) {
  enqueue(job, kGemv, layout(job, kA), transposition(job, kA, call.op_a, kA), shape(job, kA),
          call.alpha, operand(job, kA), operand(job, kX), call.beta, operand(job, kResult));
}

const Implementation kOffer([] { return offering<Gemv>(kGemv); }, run);

}  // namespace vclcheck::clblast::gemv_op
