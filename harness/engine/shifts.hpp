#pragma once

#include "harness/targets/bound_target.hpp"
#include "harness/targets/worker.hpp"

namespace vclcheck {

/// Targets, by their positions, whose workers can be alive at the same time.
using Shift = std::vector<std::size_t>;

/// One shift, unless a card serves only one process, as in NVIDIA's exclusive mode. OpenCL cannot
/// ask for that mode, so the workers that share a card are tried side by side. Throws Interrupted.
std::vector<Shift> in_shifts(const std::vector<BoundTarget>& targets, Seconds timeout);

}  // namespace vclcheck
