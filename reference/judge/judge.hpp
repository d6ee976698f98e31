#pragma once

#include <string>

#include "reference/judge/measure.hpp"
#include "reference/problem.hpp"

namespace vclcheck {

struct Verdict {
  enum class Kind { Pass, Fail, Inconclusive };

  /// What is wrong with a failing result. Two failures with different flaws are different defects.
  enum class Flaw {
    None,
    Inaccurate,
    WrongValue,
    NotFinite,
    Unexpected,
    Malformed,
    Damage,
    Unwritten,  ///< An output holds what it held before.
    OtherBits,  ///< Within the bound, but unlike an earlier run.
    Hazard      ///< Right here, but a sanitizer found a race or a stray access.
  };

  Kind kind = Kind::Pass;
  Flaw flaw = Flaw::None;
  std::string check;         ///< The name of the check that `measurement` is about.
  std::string first_failed;  ///< The name of that check; those before it have passed.
  /// The decimal digits that passing guarantees; infinite if the result must be exact.
  double digits = 0;
  Measurement measurement;  ///< Of the check that came closest to its limit, or furthest over it.
  std::string reason;
  Array actual;    ///< The quantity that failed, or else the first.
  Array expected;  ///< Only for a failure.
};

/// Whether a kernel may leave in it whatever it likes.
bool is_scratch(const Request& request, const Buffer& buffer);

/// One of which nothing is known, so that it may do whatever a specification allows.
DeviceInfo any_device();

/// Judges values from anywhere. `outputs` has each of the problem's writable parcels under its
/// role, row by row and in its type. For a device that may read denormal inputs as zero, outputs
/// that are right for `flushed` are right too.
Verdict judge(const Problem& problem, Outputs outputs, const DeviceInfo& device = any_device(),
              const Problem* flushed = nullptr);

/// Likewise for a response whose outcome is Done. It also looks for writes outside the outputs.
Verdict judge(const Problem& problem, const Request& sent, Response response,
              const DeviceInfo& device, const Problem* flushed = nullptr);

/// A problem that cannot pass: its request holds one value that is slightly off from what its
/// checks expect. It compiles no kernel. `exact` picks the kind of comparison that must notice.
Problem canary(bool exact);

}  // namespace vclcheck
