#pragma once

#include <cstddef>

#include "backends/libraries/viennacl/memory.hpp"

namespace vclcheck {

/// The work-items of a launch. A device with tight limits gets them in more and smaller groups.
struct Grid {
  std::size_t items;
  std::size_t group_size;
  std::size_t local_bytes_per_item = 0;  ///< The most that any kernel of the program takes.

  [[nodiscard]] std::size_t groups() const { return (items + group_size - 1) / group_size; }
  /// No group size up to `group_size` launches more work-items than this.
  [[nodiscard]] std::size_t most_items() const { return items + group_size; }
};

/// For kernels that stride over their elements.
inline constexpr Grid kStridingGrid{16384, 128};

/// A kernel argument that points at elements of type `T`.
template <typename T>
struct DevicePointer {
  const Handle& memory;
};

}  // namespace vclcheck
