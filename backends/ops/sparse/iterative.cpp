#include "backends/ops/sparse/upload.hpp"

#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/detail/ilu/ilu0.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>

namespace vclcheck::ops::iterative {

namespace linalg = viennacl::linalg;

template <typename T, typename Preconditioner>
void solve(Job& job, const viennacl::compressed_matrix<T>& a,
           const Preconditioner& preconditioner) {
  const Parameters& parameters = job.parameters();
  const double residual = parameters.real("residual");
  const auto iterations = static_cast<unsigned>(parameters.integer("iterations"));
  const viennacl::vector<T> b(job.vector<T>("y"));
  job.watch("y", b.handle());
  const auto solve_with = [&](const auto& tag) {
    job.timed([&] { assign_result<T>(job, "result", linalg::solve(a, b, tag, preconditioner)); });
  };
  const std::string& method = parameters.text("method");
  if (method == "cg") solve_with(linalg::cg_tag(residual, iterations));
  if (method == "bicgstab") solve_with(linalg::bicgstab_tag(residual, iterations));
  if (method == "gmres") {
    solve_with(linalg::gmres_tag(residual, iterations,
                                 static_cast<unsigned>(parameters.integer("restart"))));
  }
}

const Implementation kImplementation("iterative", [](Job& job) {
  visit_real(job.type(), [&](auto zero) {
    using Matrix = viennacl::compressed_matrix<decltype(zero)>;
    Matrix a;
    sparse::upload_input(job, "a", a);
    const std::string& preconditioner = job.parameters().text("preconditioner");
    if (preconditioner == "jacobi") {
      solve(job, a, linalg::jacobi_precond<Matrix>(a, linalg::jacobi_tag()));
    } else if (preconditioner == "ilu0") {
      solve(job, a, linalg::ilu0_precond<Matrix>(a, linalg::ilu0_tag()));
    } else {
      solve(job, a, linalg::no_precond());
    }
  });
});

}  // namespace vclcheck::ops::iterative
