#pragma once

#include "harness/devices/session.hpp"
#include "harness/results/report.hpp"
#include "harness/run/prepared_case.hpp"
#include "harness/suite/known_issues.hpp"

namespace vclcheck {

struct Rules {
  std::vector<KnownIssue> known_issues;
  std::size_t repeat = 1;
};

/// What became of one case on one device.
struct Examination {
  Result result;
  Attempt attempt;  ///< The one that the result is about.
};

/// Why the case is not even sent to the device, or nothing.
std::optional<std::string> reason_to_skip(const NamedCase& named, const DeviceInfo& device,
                                          const Rules& rules);

/// Runs the case, again if it goes wrong, and holds the outcome against the known issues.
Examination examine(const PreparedCase& prepared, Session& session, const Rules& rules);

}  // namespace vclcheck
