#pragma once

#include "protocol/ops/solvers.hpp"
#include "reference/judge/check.hpp"

/// Bunch and Kaufman's method is backward stable only in norm, because its multipliers have no
/// bound (Higham, Accuracy and Stability, section 11.1). So the residual of a solution may be c
/// roundoffs of norm(A) norm(z), and a solution or an inverse may be off by c roundoffs of
/// cond(A) times its own size. Statistical: c is 16 + n, where a complex n counts twice.
namespace vclcheck {

/// `a` with a real diagonal, if the call takes it for Hermitian.
Array as_sent(Array a, const contract::Factoring& call);

/// The matrix that the call's half of `a` stands for.
Array completed(const Array& a, const contract::Factoring& call);

/// For the solution of s z = b, and for its residual.
std::pair<Check, Check> indefinite_solution_checks(const Array& s, const Array& b);

Check indefinite_inverse_check(const Array& s);

/// Code that is asked for an LU may notice that `a` is symmetric or Hermitian, and take this
/// method. If it is so, and cannot be definite, the residual check gets this method's c as its
/// limit.
Check allowing_for_symmetry(Check residual, std::shared_ptr<const Array> a);

}  // namespace vclcheck
