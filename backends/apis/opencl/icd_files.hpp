#pragma once

#include <string>
#include <vector>

namespace vclcheck::opencl {

/// The installed drivers that the ICD loader passes over without a word, each with the reason.
std::vector<std::string> drivers_without_platform();

}  // namespace vclcheck::opencl
