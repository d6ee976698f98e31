#pragma once

#include "reference/cases/operation.hpp"
#include "reference/formula/definition.hpp"

namespace vclcheck::formula {

/// The operation that a formula defines.
Operation operation_for(std::shared_ptr<const Checked> formula);

}  // namespace vclcheck::formula
