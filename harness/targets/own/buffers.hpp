#pragma once

#include "harness/suite/own_library.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck::own {

/// A buffer, as the user's code sees it.
struct Seen {
  std::string role;
  ScalarType type;
  Extent extent;
  bool is_written = false;
  bool has_values = false;
  std::int64_t step = 1;  ///< The leading dimension of a matrix, or the increment of a vector.
  std::int64_t offset = 0;
  std::int64_t stride = 0;  ///< From one matrix of a batch to the next.
};

/// A problem's buffers, packed as one entry takes them and under the names that it uses.
struct Buffers {
  /// Throws Misfit.
  Buffers(const Entry& entry, const Case& c, const Problem& problem);

  std::vector<Buffer> packed;
  std::map<std::string, Seen> by_name;
};

}  // namespace vclcheck::own
