#pragma once

#include "protocol/ops/iterative.hpp"
#include "reference/array.hpp"

namespace vclcheck {

using KrylovSettings = contract::Iterative;

struct KrylovResult {
  WideMatrix x;
  WideMatrix before_last_step;
  std::size_t iterations = 0;
  bool converged = false;
  double first_product = 0;  ///< Of CG: b times the preconditioned b.
};

/// The textbook method on the host: in the arrays' own precision, or in Wide.
KrylovResult solve_iteratively(const Operand& a, const Array& b, const KrylovSettings& settings,
                               bool in_wide);

}  // namespace vclcheck
