#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck::host {

void compare(const BitComparison<std::byte*>& comparison);

}  // namespace vclcheck::host
