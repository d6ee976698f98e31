#pragma once

#include <map>

#include "harness/devices/worker.hpp"
#include "harness/results/report.hpp"

namespace vclcheck {

struct DeviceSelection {
  std::vector<std::string> backends;  ///< None stands for all.
  std::vector<std::string> globs;
  std::vector<std::string> required;  ///< Backends, "gpu" or "f64".
  std::vector<std::string> expected;  ///< "N" or "BACKEND=N".
  double timeout_seconds = 120;
};

/// Something that turns a run red. Without a backend, it concerns them all.
struct DeviceProblem {
  std::string backend;
  std::string message;
};

struct Discovery {
  std::vector<DeviceInfo> devices;
  std::map<std::string, std::string> absences;  ///< By backend: why it has no device.
  std::vector<Unusable> unusable;
  std::vector<DeviceProblem> problems;
};

/// Asks each selected backend's worker, and holds the devices against the requirements. Throws
/// InputError for a bad requirement, or a glob that matches nothing.
Discovery discover_devices(const DeviceSelection& selection);

/// Why `--require gpu` is not met, or nothing. An empty `backend` stands for any.
std::optional<std::string> lack_of_gpu(const std::vector<DeviceInfo>& devices,
                                       const std::vector<Unusable>& unusable,
                                       const std::string& backend);

/// The name of the hardware that a device shares with others.
std::string card_of(const DeviceInfo& device);

}  // namespace vclcheck
