#pragma once

#include "reference/formula/evaluation.hpp"

namespace vclcheck::formula {

/// Each element of a result in `type` within its running error bound. The limit is 1.
Check formula_check(const std::shared_ptr<const Computation>& computation, ScalarType type);

}  // namespace vclcheck::formula
