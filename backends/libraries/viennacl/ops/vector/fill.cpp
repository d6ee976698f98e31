#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::ops::fill {

void run(Job& job, const contract::Fill& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const T value = scalar_of<T>(call.alpha);
    if (call.matrices) {
      auto a = matrix_of<T>(job, kA);
      a = viennacl::scalar_matrix<T>(a.size1(), a.size2(), value);
    } else {
      auto x = vector_of<T>(job, kX);
      x = viennacl::scalar_vector<T>(x.size(), value);
    }
  });
}

const Implementation kFill(for_numbers<contract::Fill>, run);

}  // namespace vclcheck::ops::fill
