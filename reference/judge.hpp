#pragma once

#include <string>

#include "reference/measure.hpp"
#include "reference/problem.hpp"

namespace vclcheck {

struct Verdict {
  enum class Kind { Pass, Fail, Inconclusive };

  Kind kind = Kind::Pass;
  Measurement measurement;  ///< Of the check that failed, or else of the first.
  std::string reason;
  Array actual;    ///< The quantity that `measurement` is about.
  Array expected;  ///< Only for a failure.
};

/// Judges a response whose outcome is Done. For a device that may read denormal inputs as zero,
/// outputs that are right for `flushed` are right too.
Verdict judge(const Problem& problem, Response response, const DeviceInfo& device,
              const Problem* flushed = nullptr);

/// A problem that cannot pass: its request holds one value that is slightly off from what its
/// checks expect. It compiles no kernel. `exact` picks the kind of comparison that must notice.
Problem canary(bool exact);

}  // namespace vclcheck
