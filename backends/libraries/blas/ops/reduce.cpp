#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::blas::ops::reduce {

using contract::Reduce;

const Family kIamax{Family::Part::Blas, {"isamax", "idamax", "icamax", "izamax"}};

void run(Job& job, const Reduce& /*call*/) {
  const Vector x = vector_of(job, contract::kX);
  const Index from_one = Routine(kIamax, job.type()).integer({x.size, x.data, x.increment});
  job.store<std::int64_t>(contract::kResult, {from_one - 1});
}

const Binding kBinding(Offering<Reduce>(all_types(), kLayout)
                           .only(&Reduce::kind, Reduce::Kind::Argmax)
                           .only(&Reduce::scalars, contract::Scalars::Host),
                       {kIamax}, run);

}  // namespace vclcheck::blas::ops::reduce
