#pragma once

#include "harness/devices/session.hpp"
#include "harness/suite/known_issues.hpp"
#include "harness/suite/suite.hpp"
#include "reference/packing.hpp"

/// Whether a case is sent to a target at all.
namespace vclcheck {

/// Whether it gives no result there, not even a skip.
bool is_left_out(const NamedCase& named, const Target& target);

/// The library's Fit, unless the device or a known issue stands against it. Needs no values.
Fit admission(const NamedCase& named, const Target& target, const std::vector<KnownIssue>& issues);

/// With the numbers, if the device cannot hold buffers of these sizes.
std::optional<std::string> lack_of_memory(const std::vector<std::uint64_t>& buffers,
                                          const DeviceInfo& device);

}  // namespace vclcheck
