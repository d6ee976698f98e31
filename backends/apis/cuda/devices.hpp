#pragma once

#include <cuda_runtime.h>

#include "backends/worker/device.hpp"

namespace vclcheck::cuda {

Inventory discover();
/// Makes the card with this id current, or throws.
DeviceInfo select(const std::string& id);

/// Throws, with the error's name, unless `status` is success.
void check(cudaError_t status);
/// Waits for the current card, and throws any error that a library ignored.
void synchronize();

}  // namespace vclcheck::cuda
