#include "backends/libraries/cublas/scalars.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::cublas::ops::scale {

using contract::Scale;

constexpr auto kScal = VCLCHECK_SDCZ(cublas, scal);
constexpr auto kCopy = VCLCHECK_SDCZ(cublas, copy);

void run(Job& job, const Scale& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, call.output());
  PlacedScalar(job, call.scalars, Number(job.type(), call.alpha)).pass_to([&](std::byte* alpha) {
    if (!call.in_place) kCopy(job.type(), x.size, x.data, x.increment, y.data, y.increment);
    kScal(job.type(), y.size, alpha, y.data, y.increment);
  });
}

const Implementation kOffer(
    [] {
      return Offering<Scale>(all_types(), kLayout)
          .only(&Scale::matrices, false)
          .only(&Scale::divide, false);
    },
    run);

}  // namespace vclcheck::cublas::ops::scale
