#include "backends/libraries/cublas/scalars.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::cublas::ops::dot {

using contract::Dot;

constexpr auto kDotu = VCLCHECK_FAMILY(cublasSdot, cublasDdot, cublasCdotu, cublasZdotu);
constexpr auto kDotc = VCLCHECK_FAMILY(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc);

void run(Job& job, const Dot& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, call.second());
  const auto& dot = call.conjugated ? kDotc : kDotu;
  store_scalar(job, call.scalars, [&](std::byte* sum) {
    dot(job.type(), x.size, x.data, x.increment, y.data, y.increment, sum);
  });
}

const Implementation kOffer(
    [] { return Offering<Dot>(all_types(), backward(kLayout)).only(&Dot::several, false); }, run);

}  // namespace vclcheck::cublas::ops::dot
