#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace vclcheck::opencl {

/// For each device of one platform, what names its hardware: the PCI address, or else the UUID, or
/// else nothing.
std::vector<std::string> hardware_addresses(const std::vector<cl_device_id>& devices);

}  // namespace vclcheck::opencl
