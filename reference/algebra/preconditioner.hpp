#pragma once

#include "protocol/ops/iterative.hpp"
#include "reference/algebra/sparse_traits.hpp"
#include "reference/cases/case.hpp"

namespace vclcheck {

using Preconditioner = contract::Preconditioning::Kind;

/// Whether the contract fixes M. For the others, the host takes Jacobi's, which they must match.
bool is_unique(Preconditioner kind);

/// Why theory promises nothing for this preconditioner of this matrix; empty if it does.
std::string doubt_about(Preconditioner kind, const SparseTraits& traits);

std::vector<Parameter> preconditioner_parameters();
/// Refuses orders that the preconditioner makes too costly.
void refine_preconditioner(Case& c);
/// A sparse approximate inverse solves a dense problem for each row, as large as that row is long.
Effort effort_with_preconditioner(const Case& c);

/// Solves M z = y in T, which is float, double or Wide. Empty if M is singular.
template <typename T>
std::function<std::vector<T>(std::vector<T>)> inverse_of(Preconditioner kind, const Operand& a);

}  // namespace vclcheck
