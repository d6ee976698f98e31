#include "harness/engine/admission.hpp"

#include <fmt/format.h>

#include <numeric>

namespace vclcheck {

Presence presence_of(const NamedCase& named, const BoundTarget& target) {
  return target.binding->presence(named, is_ours(*named.table));
}

bool is_left_out(const NamedCase& named, const BoundTarget& target) {
  return presence_of(named, target) != Presence::Reported;
}

Route admission(const NamedCase& named, const BoundTarget& target, const Excuses& excuses) {
  const auto refusal = [](std::string why) { return Route{{std::nullopt, std::move(why), false}}; };
  const Case& c = named.content;
  const DeviceInfo& device = target.device;
  Route fitted = target.binding->route(c);
  if (fitted.is_absent) return fitted;
  if (involves(c, ScalarType::F64) && !device.fp64) return refusal("the device has no fp64");
  if (involves(c, ScalarType::I64) && !device.int64)
    return refusal("the device has no 64-bit integers");
  if (!fitted.layout) return fitted;
  if (named.is_fitted && device.is_cpu && work_of(c) > kMostWorkOfProcessor)
    return refusal(kTooMuchWork);
  if (const KnownIssue* issue = Expectation(excuses.of(named), named.id, c, target).forbidding())
    return refusal("not run, as a known issue: " + issue->reason);
  if (const auto lack = lack_of_memory(planned_buffer_bytes(c, *fitted.layout), device))
    return refusal(*lack);
  return fitted;
}

std::optional<std::string> lack_of_memory(const std::vector<std::uint64_t>& buffers,
                                          const DeviceInfo& device) {
  const auto mib = [](std::uint64_t bytes) { return static_cast<double>(bytes) / (1U << 20U); };
  const std::uint64_t total = std::accumulate(buffers.begin(), buffers.end(), std::uint64_t{0});
  const std::uint64_t largest =
      buffers.empty() ? 0 : *std::max_element(buffers.begin(), buffers.end());
  if (device.max_buffer_bytes > 0 && largest > device.max_buffer_bytes) {
    return fmt::format(
        "too large for the device's memory: one buffer needs {:.1f} MiB, and it allows {:.1f} MiB",
        mib(largest), mib(device.max_buffer_bytes));
  }
  // A library may make temporaries as large as an operand.
  if (device.memory_bytes > 0 && total + largest > device.memory_bytes) {
    return fmt::format(
        "too large for the device's memory: the case needs {:.1f} MiB, and it has {:.1f} MiB",
        mib(total + largest), mib(device.memory_bytes));
  }
  return std::nullopt;
}

}  // namespace vclcheck
