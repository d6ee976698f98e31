#include "reference/algebra/conditioning.hpp"

#include "reference/algebra/residual.hpp"

namespace vclcheck {

Conditioning conditioning_of(const Array& a) {
  const std::size_t n = a.extent.rows;
  if (n == 0) return {1, ""};
  const EliminationProblem problem = elimination_problem(a, identity(a.type, n), n, Pivoting::None);
  // Without a solution, the reference is zero.
  const Wide number =
      Wide(ublas::norm_1(widened(a))) * Wide(ublas::norm_1(problem.check.reference));
  return {number > 0 ? static_cast<double>(number) : HUGE_VAL, problem.note};
}

}  // namespace vclcheck
