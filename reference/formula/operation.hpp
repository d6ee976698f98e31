#pragma once

#include "reference/cases/operation.hpp"
#include "reference/formula/definition.hpp"

namespace vclcheck::formula {

// Facts about a formula that overwrites an operand, each 1 or 0.
inline constexpr const char* kOverwritesFactor = "overwrites_factor";
inline constexpr const char* kAddsElementwise = "adds_elementwise";

/// The operation that a formula defines.
Operation operation_for(std::shared_ptr<const Checked> formula);

}  // namespace vclcheck::formula
