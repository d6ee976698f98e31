#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/elements.hpp"

// Scaling and linear combinations, for vectors and for matrices.
namespace vclcheck::ops::axpy {

using Form = contract::Axpy::Form;

template <typename T, typename Use>
void with_scalars(contract::Scalars scalars, Scalar first, Scalar second, Use use) {
  switch (scalars) {
    case contract::Scalars::Host:
      return use(scalar_of<T>(first), scalar_of<T>(second));
    case contract::Scalars::Device:
      return use(viennacl::scalar<T>(scalar_of<T>(first)),
                 viennacl::scalar<T>(scalar_of<T>(second)));
  }
}

template <typename T>
void add(Job& job, const contract::Axpy& call) {
  with_operands<T>(job, call.matrices, [&](auto operand) {
    const auto x = operand(call.first());
    auto y = operand(call.second());
    with_scalars<T>(call.scalars, call.alpha, call.beta, [&](const auto& alpha, const auto& beta) {
      switch (call.form) {
        case Form::Update:
          y += x * alpha;
          break;
        case Form::Downdate:
          y -= x * alpha;
          break;
        case Form::Combine:
          operand(kResult) = x * alpha + y * beta;
          break;
        case Form::Divide:
          operand(kResult) = x / alpha - y / beta;
          break;
        case Form::Accumulate: {
          auto result = operand(kResult);
          result += x * alpha + y * beta;
          break;
        }
      }
    });
  });
}

template <typename T>
void scale(Job& job, const contract::Scale& call) {
  with_operands<T>(job, call.matrices, [&](auto operand) {
    const auto x = operand(call.first());
    auto result = operand(call.output());
    with_scalars<T>(call.scalars, call.alpha, call.alpha,
                    [&](const auto& alpha, const auto& /*same*/) {
                      if (call.divide) {
                        result = x / alpha;
                      } else {
                        result = x * alpha;
                      }
                    });
  });
}

void run_axpy(Job& job, const contract::Axpy& call) {
  with_number(job.type(), [&](auto zero) { add<decltype(zero)>(job, call); });
}

void run_scale(Job& job, const contract::Scale& call) {
  with_number(job.type(), [&](auto zero) { scale<decltype(zero)>(job, call); });
}

const Implementation kAxpy(for_numbers<contract::Axpy>, run_axpy);
const Implementation kScale(for_numbers<contract::Scale>, run_scale);

}  // namespace vclcheck::ops::axpy
