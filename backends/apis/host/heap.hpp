#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck::host {

/// The host, for libraries that take plain pointers. Fenced memory ends exactly where a page begins
/// that can be neither read nor written.
std::unique_ptr<Device> open_with_heap(const std::string& id);

/// `memory` is from such a device. The address is never null.
std::byte* address_of(const Memory& memory);

}  // namespace vclcheck::host
