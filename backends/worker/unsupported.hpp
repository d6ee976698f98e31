#pragma once

#include <stdexcept>

namespace vclcheck {

/// The case is skipped, with this text. For a lack that shows only on the device or in the buffers;
/// any other belongs in the offer, which spares the reference.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vclcheck
