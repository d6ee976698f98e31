#pragma once

#include "reference/algebra/solve.hpp"
#include "reference/algebra/textbook.hpp"
#include "reference/judge/check.hpp"

/// Elimination is backward stable: the computed x solves (A + E) x = b with |E| <= c u |L| |U|
/// (Higham, Accuracy and Stability, section 9.3). So each column's residual r = b - A x is scored
/// as a whole and row by row, which a wrong element cannot hide in:
///   norm1(r) / (u norm1(|L| |U| |x_ref|))   and   max |r_i| / (u (|L| |U| 1)_i max |x|).
///
/// Proved: c is at most 3n. Statistical: errors of random sign give max(16, 2 sqrt(n)). Structured
/// data can round one way, so a result over that limit is held against what the textbook algorithm
/// leaves on the host.
namespace vclcheck {

double residual_limit(std::size_t n);

/// The limit for a result that scored `ratio`, which is at least `usual`. `host_ratio` scores the
/// textbook algorithm, and is called only where it can make a difference.
double limit_for(double ratio, double usual, std::size_t n, const Arithmetic& arithmetic,
                 const std::function<double(textbook::Form)>& host_ratio);

/// The check for the first `columns` columns of the solution of t x = b; any others only probe the
/// matrix's condition. `t` holds zeros outside its triangle.
Check substitution_check(Array t, bool lower, Array b, Solution solution, std::size_t columns);

/// `b` with one more column, of random signs.
Array with_probe_column(const Array& b);

/// Who orders the rows. `Lent` is the host, for a library that does not pivot. With `EitherSide`,
/// the factors may also be those of the transpose, which are far larger if its rows differ in
/// scale.
enum class Pivoting { Host, Lent, None, EitherSide };
enum class Sharpening { ByTheHost, None };

struct EliminationProblem {
  std::vector<std::size_t> order;  ///< In which the device gets the rows.
  Check check;
  std::string note;
};

/// The check for the first `columns` columns of the solution of a x = b by LU.
EliminationProblem elimination_problem(const Array& a, const Array& b, std::size_t columns,
                                       Pivoting pivoting,
                                       Sharpening sharpening = Sharpening::ByTheHost);

}  // namespace vclcheck
