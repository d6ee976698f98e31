#pragma once

#include <functional>

#include "harness/tools/explain/explanation.hpp"

namespace vclcheck {

struct RecordedStep {
  Step step;
  std::optional<StepEnd> end;  ///< Missing if the worker died or hung in it.
};

struct Recording {
  std::vector<RecordedStep> steps;
  Attempt attempt;
  bool is_whole = true;  ///< Otherwise its later steps would have taken too much memory.

  [[nodiscard]] Effect effect_of(const RecordedStep& recorded) const;
  [[nodiscard]] std::vector<const RecordedStep*> launches() const;
};

/// Runs the case in a fresh worker, and keeps its calls to OpenCL.
Recording record_steps(const Inquiry& inquiry);

/// Likewise, but keeps nothing. A launch for which `elsewhere` gives an end is not made on the
/// device. What that function throws ends the run.
Attempt run_with_launches(const Inquiry& inquiry,
                          const std::function<std::optional<StepEnd>(const Step&)>& elsewhere);

/// Where the recording's verdict found a wrong element in one of the device's buffers.
std::optional<WrongElement> element_behind_verdict(const Recording& recording, const Trial& trial);

/// Whether the recorder can run there.
bool can_record(const BoundTarget& target, Seconds timeout);

}  // namespace vclcheck
