#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::blas::ops::rotate {

const Family kRot{Family::Part::Blas, {"srot", "drot", "csrot", "zdrot"}};

void run(Job& job, const contract::Rotate& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  const Number cosine(component_of(job.type()), call.cosine);
  const Number sine(component_of(job.type()), call.sine);
  Routine(kRot, job.type())({x.size, x.data, x.increment, y.data, y.increment, cosine, sine});
}

const Binding kBinding(Offering<contract::Rotate>(all_types(), backward(kLayout)), {kRot}, run);

}  // namespace vclcheck::blas::ops::rotate
