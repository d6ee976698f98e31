#pragma once

#include "harness/engine/attempt.hpp"
#include "harness/targets/bound_target.hpp"

/// A race or a stray read may leave the result right on this device, and spoil it on another.
/// Oclgrind and compute-sanitizer see it all the same.
namespace vclcheck {

struct Sanitized {
  std::string tool;
  std::string finding{};  ///< With its line of the source.
  std::string output{};
  std::string obstacle{};  ///< Why the tool did not see the whole case.
};

/// Runs the trial's kernel once more, in a worker under the tool for its backend. Throws
/// Interrupted.
Sanitized sanitized(const Trial& trial, const BoundTarget& target, double work);

/// The ids of a few small cases for each of the target's kernels, with edges and several tiles.
std::set<std::string> cases_to_sanitize(const std::vector<NamedCase>& cases,
                                        const BoundTarget& target);

}  // namespace vclcheck
