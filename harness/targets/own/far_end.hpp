#pragma once

#include "harness/suite/own_library.hpp"

/// `past_bytes`: a small case at the far end of huge buffers. The kernel is told a larger size, and
/// the device holds zeros for the rest, so the host needs neither memory nor a reference for it.
namespace vclcheck::own {

struct FarEnd {
  Parameters parameters;  ///< The case's, as the kernel is told them.
  std::map<std::string, std::uint64_t>
      leading_bytes;  ///< By the names of the operands and `result`.
};

/// Throws Misfit unless the case has a size that can grow like that, and leave its results alone.
FarEnd far_end_of(const Entry& entry, const Case& c);

}  // namespace vclcheck::own
