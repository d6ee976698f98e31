#include "backends/worker/job.hpp"

namespace vclcheck::ops::roundtrip {

// No kernel touches the bytes, so no value has an excuse to change.
const Implementation kImplementation("roundtrip", [](Job& job) {
  const std::size_t size = size_of(job.type());
  const Placement& x = job.placement("x");
  viennacl::backend::memory_copy(job.memory("x"), job.memory("result"), x.offset(0, 0) * size,
                                 job.placement("result").offset(0, 0) * size, x.count() * size);
});

}  // namespace vclcheck::ops::roundtrip
