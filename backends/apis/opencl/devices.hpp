#pragma once

#include <CL/cl.h>

#include "backends/worker/device.hpp"

namespace vclcheck::opencl {

struct Selected {
  DeviceInfo info;
  cl_device_id handle;
};

Inventory discover();
/// Throws if there is no such device.
Selected select(const std::string& id);

}  // namespace vclcheck::opencl
