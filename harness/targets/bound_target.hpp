#pragma once

#include "harness/targets/catalogue.hpp"
#include "harness/targets/worker.hpp"
#include "protocol/target.hpp"

namespace vclcheck {

struct Refusal : WorkerFailure {
  using WorkerFailure::WorkerFailure;
};

struct HostedTarget : Target {
  std::string host{};
};

/// A target with what it takes to start its worker.
struct BoundTarget : HostedTarget {
  LibraryChoice choice;
  WorkerProgram worker;
  std::shared_ptr<const Binding> binding;
  const Launcher* launcher = &local_launcher();

  /// A worker that is about to serve it. Throws WorkerFailure.
  [[nodiscard]] std::unique_ptr<Worker> launch(const Surroundings& surroundings = {},
                                               StepObserver* observer = nullptr) const;
  /// Waits until that worker has taken the device. Throws Interrupted, or WorkerFailure: Refusal,
  /// if it says that it cannot.
  void await(Worker& launched, Seconds timeout) const;

  /// For messages and CTest's names; a report has labels of its own.
  [[nodiscard]] std::string name() const {
    return (choice.is_default() ? "" : choice.label + ":") + device.id + launcher->suffix();
  }
  /// The name of the hardware that it shares with others.
  [[nodiscard]] std::string card() const {
    return (device.card.empty() ? device.id : device.card) + launcher->suffix();
  }
};

}  // namespace vclcheck
