#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::blas::ops::swap {

const Family kSwap = Family::blas("swap");

void run(Job& job, const contract::Swap& /*call*/) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  Routine(kSwap, job.type())({x.size, x.data, x.increment, y.data, y.increment});
}

const Binding kBinding(Offering<contract::Swap>(all_types(), backward(kLayout)), {kSwap}, run);

}  // namespace vclcheck::blas::ops::swap
