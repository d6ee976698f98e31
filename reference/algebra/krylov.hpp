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
  double first_product = 0;     ///< Of CG: b times the preconditioned b.
  double least_step_share = 1;  ///< Of the residual that the method has at hand.
  bool is_indefinite = false;   ///< Of CG: whether p A p took both signs.
};

/// The textbook method on the host: in the arrays' own precision, or in Wide.
KrylovResult solve_iteratively(const Operand& a, const Array& b, const KrylovSettings& settings,
                               bool in_wide);

}  // namespace vclcheck
