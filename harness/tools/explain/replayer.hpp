#pragma once

#include "harness/targets/bound_target.hpp"
#include "harness/targets/oclgrind.hpp"
#include "harness/tools/explain/discrepancy.hpp"

namespace vclcheck {

/// Makes recorded builds and launches on one device, in a worker that is replaced when it dies.
class Replayer {
 public:
  enum class Role {
    Suspect,
    Witness,
    Unoptimised,  ///< A witness that builds with -cl-opt-disable.
    Oclgrind,     ///< Also reports races and invalid accesses.
    Simulator     ///< Oclgrind as a mere witness, which takes one work-item after another.
  };

  /// The device is in the machine of `beside`, which must outlive this. Oclgrind runs here.
  Replayer(Role role, DeviceInfo device, Seconds timeout, const BoundTarget* beside = nullptr)
      : role_(role), device_(std::move(device)), timeout_(timeout), beside_(beside) {}

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] bool is_simulated() const {
    return role_ == Role::Oclgrind || role_ == Role::Simulator;
  }
  /// With its driver's version.
  [[nodiscard]] std::string name() const;

  /// Whether its worker starts.
  bool is_there();
  Effect replay(Step step);

 private:
  void start();

  Role role_;
  DeviceInfo device_;
  Seconds timeout_;
  const BoundTarget* beside_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace vclcheck
