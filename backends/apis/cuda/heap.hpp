#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck::cuda {

/// Makes the card current, for libraries that take plain pointers. Its memory is never managed, so
/// the host cannot stand in for the card.
std::unique_ptr<Device> open_with_heap(const std::string& id);

/// `memory` is from such a device. The address is the card's, and never null.
std::byte* address_of(const Memory& memory);

}  // namespace vclcheck::cuda
