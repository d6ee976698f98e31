#pragma once

#include "reference/cases/case.hpp"

namespace vclcheck {

/// Up to 1, a case with generated operands is cheap enough for a hunt.
double cost_of(const Case& c);

}  // namespace vclcheck
