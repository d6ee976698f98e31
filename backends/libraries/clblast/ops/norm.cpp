#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::clblast::norm_op {

using contract::Norm;

constexpr auto kAsum = CLBLAST_REAL_VALUED(asum);
constexpr auto kNrm2 = CLBLAST_REAL_VALUED(nrm2);

void compute(Job& job, const decltype(kAsum)& family) {
  const auto into = [&](std::tuple<cl_mem, std::size_t> result) {
    enqueue(job, family, length(job, kX), result, operand(job, kX));
  };
  if (!is_complex(job.type())) return into(number(job, kResult));
  // The norm is the real part of a complex number, for which `result` has no room.
  const std::size_t size = size_of(component_of(job.type()));
  const std::size_t offset = job.placement(kResult).first() * size;
  const std::unique_ptr<Memory> complex = job.device().allocate(2 * size, false);
  complex->copy(0, size, job.memory(kResult), offset);
  into({opencl::buffer_of(*complex), 0});
  job.memory(kResult).copy(offset, size, *complex, 0);
}

void l1(Job& job, const Norm& /*call*/) {
  compute(job, kAsum);
}

void l2(Job& job, const Norm& /*call*/) {
  compute(job, kNrm2);
}

const Implementation kL1([] { return offering<Norm>(kAsum).only(&Norm::kind, Norm::Kind::L1); },
                         l1);
const Implementation kL2([] { return offering<Norm>(kNrm2).only(&Norm::kind, Norm::Kind::L2); },
                         l2);

}  // namespace vclcheck::clblast::norm_op
