#pragma once

#include "protocol/messages.hpp"

namespace vclcheck {

/// Runs one request on the selected device. Errors come back in the response.
Response execute(Request request, const DeviceInfo& device);

}  // namespace vclcheck
