#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::clblast::dot_op {

using contract::Dot;

constexpr auto kDot = std::tuple_cat(CLBLAST_REAL(dot), CLBLAST_COMPLEX(dotu));
constexpr auto kDotc = std::tuple_cat(CLBLAST_REAL(dot), CLBLAST_COMPLEX(dotc));

void run(Job& job, const Dot& call) {
  enqueue(job, call.conjugated ? kDotc : kDot, length(job, kX), number(job, kResult),
          operand(job, kX), operand(job, call.second()));
}

const Implementation kOffer([] { return offering<Dot>(kDot).only(&Dot::several, false); }, run);

}  // namespace vclcheck::clblast::dot_op
