#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::blas::ops::axpy {

using contract::Axpy;

const Family kAxpy = Family::blas("axpy");

void run(Job& job, const Axpy& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  const Number alpha(job.type(), call.form == Axpy::Form::Downdate ? -call.alpha : call.alpha);
  Routine(kAxpy, job.type())({x.size, alpha, x.data, x.increment, y.data, y.increment});
}

const Binding kBinding(Offering<Axpy>(all_types(), backward(kLayout))
                           .only(&Axpy::matrices, false)
                           .only(&Axpy::form, Axpy::Form::Update, Axpy::Form::Downdate)
                           .only(&Axpy::scalars, contract::Scalars::Host),
                       {kAxpy}, run);

}  // namespace vclcheck::blas::ops::axpy
