#include "backends/libraries/cublas/routine.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::cublas::ops::rotate {

constexpr auto kRot = VCLCHECK_FAMILY(cublasSrot, cublasDrot, cublasCsrot, cublasZdrot);

void run(Job& job, const contract::Rotate& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  const Number cosine(component_of(job.type()), call.cosine);
  const Number sine(component_of(job.type()), call.sine);
  kRot(job.type(), x.size, x.data, x.increment, y.data, y.increment, cosine, sine);
}

const Implementation kOffer(
    [] { return Offering<contract::Rotate>(all_types(), backward(kLayout)); }, run);

}  // namespace vclcheck::cublas::ops::rotate
