#pragma once

#include <cstdint>

namespace vclcheck {

/// The bytes that the host has free, less room for its own work. It is also within the limits of
/// this process's control groups, as a Slurm job or a container has them.
std::uint64_t spare_host_memory();

/// Likewise, for a machine that has so much free.
std::uint64_t spare_share_of(std::uint64_t free);

}  // namespace vclcheck
