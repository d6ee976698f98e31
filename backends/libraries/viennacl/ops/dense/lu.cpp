#include <viennacl/linalg/lu.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/solvers.hpp"

// ViennaCL's LU does not pivot: the rows arrive in the order in which they are to be eliminated.
namespace vclcheck::ops::lu {

/// Calls `use` with the factors of `a`, L and U in one matrix.
template <typename Use>
void with_factors(Job& job, Use use) {
  if (job.placement(kA).count() == 0) return;  // lu_factorize underflows at n = 0.
  visit_real(job.type(), [&](auto zero) {
    with_layout(job.placement(kA), [&](auto layout) {
      using T = decltype(zero);
      auto factors = working_copy<T, decltype(layout)>(job, kA);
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

void factorize(Job& job, const contract::Lu& /*call*/) {
  with_factors(job,
               [&](const auto& factors, auto /*zero*/) { assign_result(job, kResult, factors); });
}

const Implementation kLu(for_reals<contract::Lu>, factorize);

void invert(Job& job, const contract::Inverse& /*call*/) {
  with_factors(job, [&](const auto& factors, auto zero) {
    using T = decltype(zero);
    auto result = matrix_of<T>(job, kResult);
    viennacl::linalg::matrix_assign(result, T{0});
    viennacl::linalg::matrix_diagonal_assign(result, T{1});
    substitute(factors, result);
  });
}

const Implementation kInverse(
    [] {
      return for_reals<contract::Inverse>()
          .only(&contract::Inverse::batch, 1U)
          .only(&contract::Inverse::method, contract::Inverse::Method::Lu);
    },
    invert);

void solve(Job& job, const contract::Solve& call) {
  with_factors(job, [&](const auto& factors, auto zero) {
    with_operands<decltype(zero)>(job, call.on_matrix, [&](auto operand) {
      auto result = operand(kResult);
      substitute(factors, result);
    });
  });
}

const Implementation kSolve(
    [] {
      return for_reals<contract::Solve>().only(&contract::Solve::method,
                                               contract::Solve::Method::Lu);
    },
    solve);

}  // namespace vclcheck::ops::lu
