#pragma once

#include "harness/targets/binding.hpp"

namespace vclcheck {

/// Any sparse case can change this parameter, and stay the same problem.
inline constexpr const char* kSparseFormat = "format";

/// The case with the nearest sizes, scalars and operand types that the domain allows. Sizes that
/// differed still differ, where there is a choice. Nothing if the case gives values, if it would
/// not be valid, or if it would take far more work.
std::optional<Case> nearest_within(const Domain& domain, const Case& c);

/// The smallest size above zero that the condition allows, or its largest if that is less.
std::int64_t least_size_within(const Condition& condition);

}  // namespace vclcheck
