#pragma once

#include <map>

#include "harness/targets/bound_target.hpp"
#include "harness/targets/unavailable.hpp"
#include "harness/targets/worker.hpp"

namespace vclcheck {

struct TargetSelection {
  std::vector<std::string> libraries;  ///< The `--library` options.
  std::vector<std::string> backends;   ///< None stands for all.
  std::vector<std::string> globs;
  std::vector<std::string> required;  ///< Backends, libraries, "gpu" or "f64".
  std::vector<std::string> expected;  ///< "N" or "BACKEND=N".
  double timeout_seconds = 120;
  std::vector<std::string> allowed_unusable{};  ///< Globs.
  std::vector<std::string> machines{};          ///< The `--on` options; none stands for this one.
  const Launcher* launcher = nullptr;           ///< If it is given, it takes their place.
};

/// Something that turns a run red. Without a backend, it concerns them all.
struct DeviceProblem {
  std::string backend;
  std::string message;
};

/// Why a library has no device on one of its backends.
struct Absence {
  LibraryChoice library;
  std::string backend;
  std::string why;
  const Launcher* machine;

  /// The backend for the default library, and else the library.
  [[nodiscard]] std::string subject() const {
    if (library.is_default()) return backend + machine->suffix();
    return library.label + (library.workers.size() > 1 ? " on " + backend : "") + machine->suffix();
  }
  [[nodiscard]] std::string text() const {
    return subject() +
           (library.is_optional && !library.is_default() ? ": left out: " : ": no device: ") + why;
  }
};

/// A driver or card on which nothing runs.
struct Obstacle {
  Unusable unusable;
  std::string
      problem;  ///< Empty if it does not turn the run red. It starts with the former's text.
};

struct Discovery {
  std::vector<BoundTarget> targets;  ///< Those on one device follow each other.
  std::vector<Absence> absences;
  std::vector<AbsentLibrary> absent_libraries;
  /// What the drivers said, for each backend whose worker answered.
  std::map<std::string, std::vector<Trouble>> troubles;
  std::vector<Obstacle> obstacles;
  std::vector<Unusable> idle;  ///< Drivers that rightly have no device.
  std::vector<DeviceProblem> problems;
  /// Those on which some case must pass, if any of them is behind a link.
  std::vector<std::string> hosts;

  /// Each once, however many libraries run on it.
  [[nodiscard]] std::vector<DeviceInfo> devices() const;
  [[nodiscard]] std::vector<Unusable> unusable() const;
};

/// Whether a glob matches the device's id or its name.
bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device);

/// Those of `--on`, each once. Throws InputError.
std::vector<const Launcher*> launchers_of(const TargetSelection& selection);

/// For the devices of one machine.
TargetSelection selection_on(const Launcher& launcher, Seconds timeout,
                             std::vector<std::string> backends = {});

/// Asks the workers of `libraries` on the selected backends, and holds the devices against the
/// requirements. Throws InputError for a bad setting or requirement, or a glob that matches
/// nothing.
Discovery discover_targets(const std::vector<LibraryChoice>& libraries,
                           const TargetSelection& selection);

}  // namespace vclcheck
