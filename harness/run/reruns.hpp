#pragma once

#include "harness/devices/session.hpp"
#include "harness/suite/known_issues.hpp"

namespace vclcheck {

/// Runs a case up to `repeat` times. If it goes wrong in a way that is not expected, fresh workers
/// tell a fault of its own from damage that an earlier case left. What went wrong once stays red.
Attempt attempt_repeatedly(const Trial& trial, Session& session, std::size_t repeat,
                           const Expectation& expectation);

}  // namespace vclcheck
