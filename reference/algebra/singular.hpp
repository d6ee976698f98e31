#pragma once

#include "reference/wide.hpp"

namespace vclcheck {

/// a = sum of values[i] left_i right_i^T, over the shorter side of a. The vectors are rows here.
/// Those of a value that all but vanishes are not orthogonal to the others.
struct SingularSystem {
  std::vector<Wide> values;  ///< In no order.
  WideMatrix left;
  WideMatrix right;
};

/// By one-sided Jacobi rotations, whose cost grows only in proportion to the longer side.
SingularSystem singular_system(const WideMatrix& a);

}  // namespace vclcheck
