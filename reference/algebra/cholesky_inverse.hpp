#pragma once

#include "protocol/ops/solvers.hpp"
#include "reference/problem.hpp"

namespace vclcheck {

/// Prepares `inverse` with `method = "cholesky"`.
void prepare_cholesky_inverse(Setup& setup, const contract::CholeskyInverse& call);

}  // namespace vclcheck
