#include <viennacl/linalg/maxmin.hpp>
#include <viennacl/linalg/sum.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::reduce {

template <typename T>
void run(Job& job) {
  const auto x = job.vector<T>("x");
  const std::string& kind = job.parameters().text("kind");
  if (kind == "sum") {
    job.store<T>("result", {evaluate_scalar<T>(job, viennacl::linalg::sum(x))});
  } else if (kind == "min") {
    job.store<T>("result", {evaluate_scalar<T>(job, viennacl::linalg::min(x))});
  } else if (kind == "max") {
    job.store<T>("result", {evaluate_scalar<T>(job, viennacl::linalg::max(x))});
  } else {
    job.store<std::int64_t>("result",
                            {static_cast<std::int64_t>(viennacl::linalg::index_norm_inf(x))});
  }
}

const Implementation kImplementation("reduce", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { run<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::reduce
