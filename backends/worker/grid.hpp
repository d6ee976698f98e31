#pragma once

#include <cstddef>

#include "backends/worker/job.hpp"

namespace vclcheck {

struct Grid {
  std::size_t groups;
  std::size_t group_size;
};

/// For kernels that stride over their elements.
inline constexpr Grid kStridingGrid{128, 128};

/// A kernel argument that points at elements of type `T`.
template <typename T>
struct DevicePointer {
  const DeviceMemory& memory;
};

}  // namespace vclcheck
