#pragma once

#include "reference/wide.hpp"

namespace vclcheck {

/// A symmetric tridiagonal matrix. beside(i, 0) joins rows i - 1 and i, and the first is zero.
struct Tridiagonal {
  WideMatrix diagonal;
  WideMatrix beside;

  /// No eigenvalue is larger in magnitude.
  [[nodiscard]] Wide norm() const { return largest_finite(diagonal) + 2 * largest_finite(beside); }
  /// As an ascending column, by bisection to 2^-62 of the norm.
  [[nodiscard]] WideMatrix eigenvalues() const;
};

/// With the eigenvalues of the symmetric `a`, by Householder reflections.
Tridiagonal tridiagonalized(WideMatrix a);

}  // namespace vclcheck
