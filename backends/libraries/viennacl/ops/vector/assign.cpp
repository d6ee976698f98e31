#include <viennacl/vector_proxy.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::ops::assign {

using contract::Assign;

template <typename T>
void within_vector(Job& job, Assign::Pattern pattern) {
  auto x = vector_of<T>(job, kX);
  const std::size_t half = x.size() / 2;
  const auto part = [&](std::size_t start, std::size_t stride, std::size_t size) {
    return viennacl::vector_slice<viennacl::vector_base<T>>(x,
                                                            viennacl::slice(start, stride, size));
  };
  const auto copy = [](viennacl::vector_base<T>&& target, const viennacl::vector_base<T>& source) {
    target = source;
  };
  switch (pattern) {
    case Assign::Pattern::Self:
      return copy(part(0, 1, x.size()), x);
    case Assign::Pattern::Halves:
      return copy(part(0, 1, half), part(half, 1, half));
    case Assign::Pattern::Interleaved:
      return copy(part(0, 2, half), part(1, 2, half));
  }
}

void run(Job& job, const Assign& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (call.matrices) return assign_result(job, kA, matrix_of<T>(job, kA));
    within_vector<T>(job, call.pattern);
  });
}

const Implementation kToItself(
    [] { return for_numbers<Assign>().only(&Assign::pattern, Assign::Pattern::Self); }, run);
const Implementation kWithinVector(
    [] { return for_numbers<Assign>().only(&Assign::matrices, false); }, run);

}  // namespace vclcheck::ops::assign
