#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::clblast::swap_op {

using contract::Swap;

constexpr auto kSwap = CLBLAST_ALL(swap);

void run(Job& job, const Swap& /*call*/) {
  enqueue(job, kSwap, length(job, kX), operand(job, kX), operand(job, kY));
}

const Implementation kOffer([] { return offering<Swap>(kSwap); }, run);

}  // namespace vclcheck::clblast::swap_op
