#pragma once

#include <string>

namespace vclcheck::opencl {

/// Why the system's OpenCL library cannot be loaded; empty if it can.
const std::string& lack_of_library();

}  // namespace vclcheck::opencl
