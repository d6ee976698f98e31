#pragma once

#include "reference/algebra/solve.hpp"
#include "reference/check.hpp"

namespace vclcheck {

/// Elimination is backward stable: the computed x solves (A + E) x = b with |E| <= c u |L| |U|
/// (Higham, Accuracy and Stability, section 9.3). So each column is scored by
///   norm1(b - A x) / (u norm1(|L| |U| |x_ref|)).
/// The worst case of c is 3n; errors of random sign give the limit max(16, 2 sqrt(n)).
///
/// The result is the first `columns` columns; any others only probe the matrix's condition.
Check residual_check(const Array& a, const Array& b, Solution solution, std::size_t columns);

double residual_limit(std::size_t n);

/// `b` with one more column, of random signs.
Array with_probe_column(const Array& b);

enum class Pivoting { Host, None };

struct EliminationProblem {
  std::vector<std::size_t> order;  ///< In which the device gets the rows.
  Check check;
  std::string note;
};

/// The check for the first `columns` columns of the solution of a x = b by LU.
EliminationProblem elimination_problem(const Array& a, const Array& b, std::size_t columns,
                                       Pivoting pivoting);

}  // namespace vclcheck
