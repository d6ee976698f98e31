#pragma once

#include "harness/targets/launcher.hpp"

/// Oclgrind, a simulator of an OpenCL device that checks each access to memory.
namespace vclcheck {

/// For a worker whose only device is the simulator.
Surroundings under_oclgrind(bool finds_races);

/// What Oclgrind objects to in a launch.
struct Complaint {
  /// The gravest first.
  enum class Kind { Invalid, InvalidGlobalRead, RacingWrites, RacingRead };

  Kind kind;
  std::string text;

  [[nodiscard]] bool is_race() const { return kind >= Kind::RacingWrites; }
};

/// Oclgrind's gravest report of an invalid access, a divergent barrier or a race.
std::optional<Complaint> oclgrind_complaint(const std::string& printed);

}  // namespace vclcheck
