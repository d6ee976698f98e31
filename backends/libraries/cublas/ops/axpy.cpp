#include "backends/libraries/cublas/scalars.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::cublas::ops::axpy {

using contract::Axpy;

constexpr auto kAxpy = VCLCHECK_SDCZ(cublas, axpy);

void run(Job& job, const Axpy& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, contract::kY);
  const Number factor(job.type(), call.form == Axpy::Form::Downdate ? -call.alpha : call.alpha);
  PlacedScalar(job, call.scalars, factor).pass_to([&](std::byte* alpha) {
    kAxpy(job.type(), x.size, alpha, x.data, x.increment, y.data, y.increment);
  });
}

const Implementation kOffer(
    [] {
      return Offering<Axpy>(all_types(), backward(kLayout))
          .only(&Axpy::matrices, false)
          .only(&Axpy::form, Axpy::Form::Update, Axpy::Form::Downdate);
    },
    run);

}  // namespace vclcheck::cublas::ops::axpy
