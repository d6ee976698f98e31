#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::blas::ops::scale {

using contract::Scale;

const Family kScal = Family::blas("scal");
const Family kCopy = Family::blas("copy");

void run(Job& job, const Scale& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, call.output());
  if (!call.in_place)
    Routine(kCopy, job.type())({x.size, x.data, x.increment, y.data, y.increment});
  Routine(kScal, job.type())({y.size, Number(job.type(), call.alpha), y.data, y.increment});
}

Offering<Scale> offering(bool in_place) {
  return Offering<Scale>(all_types(), kLayout)
      .only(&Scale::matrices, false)
      .only(&Scale::divide, false)
      .only(&Scale::scalars, contract::Scalars::Host)
      .only(&Scale::in_place, in_place);
}

const Binding kInPlace(offering(true), {kScal}, run);
const Binding kOutOfPlace(offering(false), {kScal, kCopy}, run);

}  // namespace vclcheck::blas::ops::scale
