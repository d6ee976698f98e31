#pragma once

#include "harness/findings/excuses.hpp"
#include "harness/suite/suite.hpp"
#include "harness/targets/bound_target.hpp"

/// Whether a case is sent to a target at all.
namespace vclcheck {

/// For the cases that are made for a user's code.
inline constexpr double kMostWorkOfProcessor = std::uint64_t{1} << 33U;
inline constexpr const char* kTooMuchWork = "too much work for a processor";

Presence presence_of(const NamedCase& named, const BoundTarget& target);
/// Whether it gives no result there, not even a skip.
bool is_left_out(const NamedCase& named, const BoundTarget& target);

/// The library's route, unless the device or a known issue stands against it. Needs no values.
Route admission(const NamedCase& named, const BoundTarget& target, const Excuses& excuses);

/// With the numbers, if the device cannot hold buffers of these sizes.
std::optional<std::string> lack_of_memory(const std::vector<std::uint64_t>& buffers,
                                          const DeviceInfo& device);

}  // namespace vclcheck
