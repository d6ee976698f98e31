#include "backends/worker/operands.hpp"

namespace vclcheck::ops::resize {

const Implementation kImplementation("resize", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    const Axis& target = job.placement("result").rows;
    viennacl::vector<T> resized(job.vector<T>("x"));
    resized.resize(target.size, job.parameters().flag("keep"));
    if (resized.size() != target.size || resized.internal_size() != target.padded) {
      throw std::length_error("the resized vector has " + std::to_string(resized.size()) +
                              " elements");
    }
    // With the padding, which later operations rely on being zero.
    viennacl::backend::memory_copy(resized.handle(), job.memory("result"), 0, 0,
                                   target.padded * sizeof(T));
  });
});

}  // namespace vclcheck::ops::resize
