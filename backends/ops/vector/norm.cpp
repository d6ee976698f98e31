#include <viennacl/linalg/norm_1.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_frobenius.hpp>
#include <viennacl/linalg/norm_inf.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::norm {

template <typename T>
T evaluate(Job& job) {
  if (job.has("a")) {
    const auto a = job.matrix<T>("a");
    return evaluate_scalar<T>(job, viennacl::linalg::norm_frobenius(a));
  }
  const auto x = job.vector<T>("x");
  const std::string& kind = job.parameters().text("kind");
  if (kind == "l1") return evaluate_scalar<T>(job, viennacl::linalg::norm_1(x));
  if (kind == "inf") return evaluate_scalar<T>(job, viennacl::linalg::norm_inf(x));
  return evaluate_scalar<T>(job, viennacl::linalg::norm_2(x));
}

const Implementation kImplementation("norm", [](Job& job) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    job.store<T>("result", {evaluate<T>(job)});
  });
});

}  // namespace vclcheck::ops::norm
