#pragma once

#include "backends/worker/job.hpp"
#include "backends/worker/soak.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck {

/// Loads the library, and adds the offers of all implementations.
Library load_library(const std::vector<std::string>& settings);

/// The code behind the offer that serves the call. Throws Unsupported.
std::function<void(Job&)> operation_for(const Call& call, const Library& library);

/// Runs one request. Errors come back in the response.
Response execute(Request request, const Library& library, Device& device, Soak& soak);

/// Needs no library, and every worker runs it for the canaries.
void copy_raw_bytes(Job& job, const contract::Roundtrip& call);

}  // namespace vclcheck
