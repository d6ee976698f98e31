#include "backends/libraries/cublas/scalars.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::cublas::ops::reduce {

using contract::Reduce;

constexpr auto kIamax = VCLCHECK_FAMILY(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax);

void run(Job& job, const Reduce& call) {
  const Vector x = vector_of(job, contract::kX);
  PlacedScalar index(job, call.scalars, Number(ScalarType::I32));
  index.pass_to(
      [&](std::byte* result) { kIamax(job.type(), x.size, x.data, x.increment, result); });
  std::int32_t from_one = 0;
  std::memcpy(&from_one, index.value().data(), sizeof from_one);
  job.store<std::int64_t>(contract::kResult, {std::int64_t{from_one} - 1});
}

const Implementation kOffer(
    [] { return Offering<Reduce>(all_types(), kLayout).only(&Reduce::kind, Reduce::Kind::Argmax); },
    run);

}  // namespace vclcheck::cublas::ops::reduce
