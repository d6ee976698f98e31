#pragma once

#include "harness/findings/symptom.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck {

/// What a session needs to run a case.
struct Trial {
  std::string case_id;
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Problem> flushed{};  ///< As for `judge`; may be null.
  std::shared_ptr<const Request> request{};
  std::shared_ptr<const Route> route{};
  std::string misfit{};
  bool keeps_outputs = false;
};

/// One run of one problem, before reruns and known issues have their say.
struct Attempt {
  Status status = Status::Skip;
  std::string reason;
  // Reruns change the two above, and leave these.
  Status symptom = Status::Skip;
  std::string cause;  ///< Of a crash, a timeout or an error.
  std::string signal;
  bool needs_no_rerun = false;
  bool lost_link = false;
  bool keeps_worker = false;  ///< Although it is red.

  std::string output;
  std::optional<Verdict> verdict;
  Timing timing;
  std::vector<Buffer> outputs;  ///< All that came back, if the trial keeps it.
  // Of the case, which this attempt stands for:
  std::size_t runs = 0;
  std::size_t wrong_runs = 0;
  /// The last cases that the same worker had run before, the latest first. Large ones have only
  /// their id.
  std::vector<Trial> predecessors;
  bool had_company = false;  ///< Other workers had cases on the same card meanwhile.
};

Status status_of(Verdict::Kind kind);
/// Before any rerun.
Symptom symptom_of(const Attempt& attempt);

}  // namespace vclcheck
