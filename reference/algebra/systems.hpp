#pragma once

#include "reference/algebra/residual.hpp"

/// The residual checks of real and complex systems. Their results are laid out like `b`.
namespace vclcheck {

/// a x = b, by an elimination that picks its own pivots, or that needs none.
Check solution_check(const Array& a, const Array& b, Pivoting pivoting = Pivoting::Host);

/// t x = b, where `t` holds zeros outside its triangle.
Check triangular_check(const Array& t, bool lower, const Array& b);

/// A stable inversion leaves a small residual on one side, and which one depends on the method
/// (Higham, Accuracy and Stability, section 14.3). So either will do.
Check inverse_check(const Array& a);

/// For a result that is the transpose of the one that `check` is about.
Check transposed_check(Check check, ScalarType type);

/// For results that lie one below the other. One that cannot be judged waives only itself.
Check stacked_checks(std::vector<Check> checks);

}  // namespace vclcheck
