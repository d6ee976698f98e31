#include "backends/libraries/viennacl/ops/sparse/upload.hpp"

#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/detail/ilu/ilu0.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>

namespace vclcheck::ops::iterative {

namespace linalg = viennacl::linalg;
using contract::Iterative;

template <typename T, typename Preconditioner>
void solve(Job& job, const Iterative& call, const viennacl::compressed_matrix<T>& a,
           const Preconditioner& preconditioner) {
  const auto iterations = static_cast<unsigned>(call.iterations);
  const viennacl::vector<T> b(vector_of<T>(job, kY));
  watch(job, kY, b.handle());
  const auto solve_with = [&](const auto& tag) {
    job.timed([&] { assign_result<T>(job, kResult, linalg::solve(a, b, tag, preconditioner)); });
  };
  switch (call.method) {
    case Iterative::Method::Cg:
      return solve_with(linalg::cg_tag(call.residual, iterations));
    case Iterative::Method::Bicgstab:
      return solve_with(linalg::bicgstab_tag(call.residual, iterations));
    case Iterative::Method::Gmres:
      return solve_with(
          linalg::gmres_tag(call.residual, iterations, static_cast<unsigned>(call.restart)));
  }
}

void run(Job& job, const Iterative& call) {
  visit_real(job.type(), [&](auto zero) {
    using Matrix = viennacl::compressed_matrix<decltype(zero)>;
    Matrix a;
    sparse::upload_input(job, sparse::operand_a(call.n, contract::SparseSource::Map), a);
    switch (call.preconditioner) {
      case Iterative::Preconditioner::None:
        return solve(job, call, a, linalg::no_precond());
      case Iterative::Preconditioner::Jacobi:
        return solve(job, call, a, linalg::jacobi_precond<Matrix>(a, linalg::jacobi_tag()));
      case Iterative::Preconditioner::Ilu0:
        return solve(job, call, a, linalg::ilu0_precond<Matrix>(a, linalg::ilu0_tag()));
    }
  });
}

const Implementation kIterative(for_reals<Iterative>, run);

}  // namespace vclcheck::ops::iterative
