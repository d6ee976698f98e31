#include "backends/libraries/clblast/shared_routines.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::clblast::axpy_op {

using contract::Axpy;

constexpr auto kAxpy = CLBLAST_ALL(axpy);

void run(Job& job, const Axpy& call) {
  const auto add = [&](Scalar alpha, Role from, Role to) {
    enqueue(job, kAxpy, length(job, from), alpha, operand(job, from), operand(job, to));
  };
  switch (call.form) {
    case Axpy::Form::Update:
      return add(call.alpha, kX, kY);
    case Axpy::Form::Downdate:
      return add(-call.alpha, kX, kY);
    case Axpy::Form::Combine:
      copy_vector(job, kY, kResult);
      scale_vector(job, call.beta, kResult);
      return add(call.alpha, kX, kResult);
    case Axpy::Form::Accumulate:
      add(call.alpha, kX, kResult);
      return add(call.beta, kY, kResult);
    case Axpy::Form::Divide:
      throw std::logic_error("CLBlast does not divide");
  }
}

const Implementation kOffer(
    [] {
      return offering<Axpy>(kAxpy)
          .only(&Axpy::matrices, false)
          .only(&Axpy::form, Axpy::Form::Update, Axpy::Form::Downdate, Axpy::Form::Combine,
                Axpy::Form::Accumulate);
    },
    run);

}  // namespace vclcheck::clblast::axpy_op
