#pragma once

#include "reference/judge/check.hpp"

namespace vclcheck {

/// The eigenvalues of a symmetric matrix as an ascending column.
WideMatrix symmetric_eigenvalues(WideMatrix a);
/// By cyclic Jacobi rotations, which small matrices can afford.
WideMatrix eigenvalues_by_rotations(WideMatrix a);

/// As a descending column.
WideMatrix singular_values(const WideMatrix& a);

/// Orthogonal transformations are backward stable in norm: after n of them, the error in any
/// element is a modest multiple of n u norm(A) at worst, and of sqrt(n) u norm(A) as a rule
/// (Higham, Accuracy and Stability, section 19.3). The limit is 16 + 4n, in units of u `norm`.
Check normwise(std::string name, WideMatrix reference, const Wide& norm, std::size_t n,
               ScalarType type);

/// Adds `error` to what such a check allows.
void allow_further(Check& check, const Wide& error);

/// Holds Q^T Q against the identity, for the first `columns` of the real matrix that `q` gives.
/// `n` is as above.
Check orthogonality(const std::string& name, std::size_t columns, std::size_t n, ScalarType type,
                    std::function<Array(const Outputs&)> q);

/// With NaN first, so that the order is defined.
Array sorted_values(WideMatrix values, bool descending);

/// Derived quantities are kept in double, whatever the case's type.
Array as_doubles(const WideMatrix& values);

}  // namespace vclcheck
