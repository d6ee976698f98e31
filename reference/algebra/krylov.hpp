#pragma once

#include <string>

#include "reference/array.hpp"

namespace vclcheck {

struct KrylovSettings {
  std::string method;          ///< "cg", "bicgstab" or "gmres".
  std::string preconditioner;  ///< "none", "jacobi" or "ilu0".
  double residual;             ///< Stop at this fraction of the first one.
  std::size_t iterations;
  std::size_t restart;
};

struct KrylovResult {
  WideMatrix x;
  std::size_t iterations = 0;
  bool converged = false;
};

/// The textbook method on the host: in the arrays' own precision, or in Wide.
KrylovResult solve_iteratively(const Operand& a, const Array& b, const KrylovSettings& settings,
                               bool in_wide);

}  // namespace vclcheck
