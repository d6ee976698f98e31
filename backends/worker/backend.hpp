#pragma once

#include <exception>
#include <optional>
#include <string>

#include "protocol/messages.hpp"

namespace viennacl::backend {
class mem_handle;
}

/// What each of opencl/, cuda/ and openmp/ implements, beside its launch.hpp.
namespace vclcheck::backend {

Inventory discover();

/// Makes ViennaCL compute on the device with this id, or throws.
DeviceInfo select(const std::string& id);

/// Waits for the device, and throws any error that ViennaCL swallowed.
void synchronize();

/// The declared limit of the device that explains `error`, with the numbers, if there is one.
std::optional<std::string> limit_behind(const std::exception& error, ScalarType type);

/// Whether `memory` lies on the selected device.
bool owns(const viennacl::backend::mem_handle& memory);

}  // namespace vclcheck::backend
