#include "backends/libraries/clblast/routine.hpp"
#include "backends/libraries/clblast/transfers.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::clblast::elementwise_op {

using contract::Elementwise;

constexpr auto kHad = CLBLAST_ALL(had);

// It multiplies the old result by beta, even if that is zero.
void run(Job& job, const Elementwise& /*call*/) {
  clear(job, kResult);
  job.timed([&] {
    enqueue(job, kHad, length(job, kX), Scalar(1), operand(job, kX), operand(job, kY), Scalar(0),
            operand(job, kResult));
  });
}

const Implementation kOffer(
    [] {
      return offering<Elementwise>(kHad)
          .only(&Elementwise::function, Elementwise::Function::Multiply)
          .only(&Elementwise::matrices, false)
          .only(&Elementwise::in_place, false);
    },
    run);

}  // namespace vclcheck::clblast::elementwise_op
