#pragma once

#include <stdexcept>

namespace vclcheck {

/// ViennaCL cannot run the operation on this backend or device: the case is skipped, with this
/// text.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vclcheck
