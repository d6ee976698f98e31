#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/elements.hpp"
#include "protocol/ops/moves.hpp"

// Operations that rewrite two vectors at once.
namespace vclcheck::ops::pairs {

void exchange(Job& job, const contract::Swap& call) {
  with_number(job.type(), [&](auto zero) {
    auto x = vector_of<decltype(zero)>(job, kX);
    auto y = vector_of<decltype(zero)>(job, kY);
    if (!call.one_by_one) return viennacl::swap(x, y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      viennacl::scalar<decltype(zero)> first = element_of(x, i);
      viennacl::scalar<decltype(zero)> second = element_of(y, i);
      viennacl::linalg::swap(first, second);
      x[i] = static_cast<decltype(zero)>(first);
      y[i] = static_cast<decltype(zero)>(second);
    }
  });
}

const Implementation kSwap(for_numbers<contract::Swap>, exchange);

void rotate(Job& job, const contract::Rotate& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto x = vector_of<T>(job, kX);
    auto y = vector_of<T>(job, kY);
    viennacl::linalg::plane_rotation(x, y, scalar_of<T>(call.cosine), scalar_of<T>(call.sine));
  });
}

const Implementation kRotate(for_numbers<contract::Rotate>, rotate);

}  // namespace vclcheck::ops::pairs
