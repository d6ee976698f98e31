#pragma once

#include "reference/problem.hpp"

namespace vclcheck {

/// Prepares `inverse` with `method = "cholesky"`.
void prepare_cholesky_inverse(Setup& setup);

}  // namespace vclcheck
