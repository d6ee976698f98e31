#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck::cuda {

/// Launches it on the default stream of the current card.
void compare(const BitComparison<std::byte*>& comparison);

}  // namespace vclcheck::cuda
