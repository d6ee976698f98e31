#include "backends/libraries/clblast/routine.hpp"
#include "backends/libraries/clblast/transfers.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::clblast::outer_op {

using contract::Outer;

constexpr auto kGer = std::tuple_cat(CLBLAST_REAL(ger), CLBLAST_COMPLEX(geru));
constexpr auto kGerc = std::tuple_cat(CLBLAST_REAL(ger), CLBLAST_COMPLEX(gerc));

void run(Job& job, const Outer& call) {
  if (!call.update) clear(job, kResult);
  job.timed([&] {
    enqueue(job, call.conjugated ? kGerc : kGer, layout(job, kResult), shape(job, kResult),
            call.alpha, operand(job, kX), operand(job, kY), operand(job, kResult));
  });
}

const Implementation kOffer([] { return offering<Outer>(kGer); }, run);

}  // namespace vclcheck::clblast::outer_op
