#include <viennacl/linalg/lu.hpp>

#include "backends/worker/operands.hpp"

// ViennaCL's LU does not pivot: the rows arrive in the order in which they are to be eliminated.
namespace vclcheck::ops::lu {

/// Calls `use` with the factors of `a`, L and U in one matrix.
template <typename Use>
void with_factors(Job& job, Use use) {
  if (job.placement("a").count() == 0) return;  // lu_factorize underflows at n = 0.
  visit_real(job.type(), [&](auto zero) {
    with_layout(job.placement("a"), [&](auto layout) {
      using T = decltype(zero);
      auto factors = working_copy<T, decltype(layout)>(job, "a");
      viennacl::linalg::lu_factorize(factors);
      use(static_cast<const viennacl::matrix_base<T>&>(factors), zero);
    });
  });
}

/// What lu_substitute does, for views too.
template <typename T, typename RightHandSide>
void substitute(const viennacl::matrix_base<T>& factors, RightHandSide& b) {
  viennacl::linalg::inplace_solve(factors, b, viennacl::linalg::unit_lower_tag());
  viennacl::linalg::inplace_solve(factors, b, viennacl::linalg::upper_tag());
}

const Implementation kFactorize("lu", [](Job& job) {
  with_factors(job,
               [&](const auto& factors, auto /*zero*/) { assign_result(job, "result", factors); });
});

const Implementation kInverse("inverse", [](Job& job) {
  with_factors(job, [&](const auto& factors, auto zero) {
    using T = decltype(zero);
    auto result = job.matrix<T>("result");
    viennacl::linalg::matrix_assign(result, T{0});
    viennacl::linalg::matrix_diagonal_assign(result, T{1});
    substitute(factors, result);
  });
});

const Implementation kSolve("solve", [](Job& job) {
  with_factors(job, [&](const auto& factors, auto zero) {
    with_operands<decltype(zero)>(job, job.placement("result").is_matrix, [&](auto operand) {
      auto result = operand("result");
      substitute(factors, result);
    });
  });
});

}  // namespace vclcheck::ops::lu
