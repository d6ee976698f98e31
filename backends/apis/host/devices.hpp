#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck::host {

Inventory discover();
/// Throws unless `id` is the host's.
DeviceInfo select(const std::string& id);

}  // namespace vclcheck::host
