#include "backends/libraries/cublas/routine.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::cublas::ops::swap {

constexpr auto kSwap = VCLCHECK_SDCZ(cublas, swap);

void run(Job& job, const contract::Swap& /*call*/) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  kSwap(job.type(), x.size, x.data, x.increment, y.data, y.increment);
}

const Implementation kOffer([] { return Offering<contract::Swap>(all_types(), backward(kLayout)); },
                            run);

}  // namespace vclcheck::cublas::ops::swap
