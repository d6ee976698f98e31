#include "backends/worker/operands.hpp"

// Scaling and linear combinations, for vectors and for matrices.
namespace vclcheck::ops::axpy {

template <typename Operand, typename Scalar>
void combine(const std::string& form, const Operand& x, const Operand& y, Operand& result,
             const Scalar& alpha, const Scalar& beta) {
  if (form == "combine") {
    result = x * alpha + y * beta;
  } else if (form == "divide") {
    result = x / alpha - y / beta;
  } else if (form == "accumulate") {
    result += x * alpha + y * beta;
  } else {
    throw std::logic_error("unknown form " + form);
  }
}

template <typename T, typename Use>
void with_scalars(Job& job, const char* first, const char* second, Use use) {
  if (scalars_on_device(job)) {
    use(viennacl::scalar<T>(job.scalar<T>(first)), viennacl::scalar<T>(job.scalar<T>(second)));
  } else {
    use(job.scalar<T>(first), job.scalar<T>(second));
  }
}

template <typename T>
void add(Job& job) {
  const bool matrices = job.has("a");
  const std::string& form = job.parameters().text("form");
  with_operands<T>(job, matrices, [&](auto operand) {
    const auto x = operand(matrices ? "a" : "x");
    auto y = operand(matrices ? "b" : "y");
    with_scalars<T>(job, "alpha", "beta", [&](const auto& alpha, const auto& beta) {
      if (form == "update") {
        y += x * alpha;
      } else if (form == "downdate") {
        y -= x * alpha;
      } else {
        auto result = operand("result");
        combine(form, x, y, result, alpha, beta);
      }
    });
  });
}

template <typename T>
void scale(Job& job) {
  const bool matrices = job.has("a");
  with_operands<T>(job, matrices, [&](auto operand) {
    const auto x = operand(matrices ? "a" : "x");
    auto result = operand(job.has("result") ? "result" : (matrices ? "a" : "x"));
    with_scalars<T>(job, "alpha", "alpha", [&](const auto& alpha, const auto& /*same*/) {
      if (job.parameters().flag("divide")) {
        result = x / alpha;
      } else {
        result = x * alpha;
      }
    });
  });
}

const Implementation kAxpy("axpy", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { add<decltype(zero)>(job); });
});

const Implementation kScale("scale", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { scale<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::axpy
