#include "backends/worker/operands.hpp"

namespace vclcheck::ops::fill {

const Implementation kImplementation("fill", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const T value = job.scalar<T>("alpha");
    if (job.has("a")) {
      auto a = job.matrix<T>("a");
      a = viennacl::scalar_matrix<T>(a.size1(), a.size2(), value);
    } else {
      auto x = job.vector<T>("x");
      x = viennacl::scalar_vector<T>(x.size(), value);
    }
  });
});

}  // namespace vclcheck::ops::fill
