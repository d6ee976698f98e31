#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::ops::resize {

void run(Job& job, const contract::Resize& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const Axis& target = job.placement(kResult).rows;
    viennacl::vector<T> resized(vector_of<T>(job, kX));
    resized.resize(target.size, call.keep);
    if (resized.size() != target.size || resized.internal_size() != target.padded) {
      throw std::length_error("the resized vector has " + std::to_string(resized.size()) +
                              " elements");
    }
    // With the padding, which later operations rely on being zero.
    viennacl::backend::memory_copy(resized.handle(), handle_of(job, kResult), 0, 0,
                                   target.padded * sizeof(T));
  });
}

const Implementation kResize(for_numbers<contract::Resize>, run);

}  // namespace vclcheck::ops::resize
