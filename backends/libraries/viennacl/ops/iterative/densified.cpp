#include "backends/libraries/viennacl/ops/iterative/preconditioners.hpp"

// The conversion belongs to multigrid, whose CUDA kernels can be compiled in only one unit.
#include <viennacl/linalg/amg_operations.hpp>
#include <viennacl/linalg/prod.hpp>

namespace vclcheck::ops::densified {

using contract::Spmv;

void run(Job& job, const Spmv& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    viennacl::compressed_matrix<T> a;
    sparse::upload_input(job, sparse::operand_a(call.n, call.source), a);
    viennacl::matrix<T> dense(a.size1(), a.size2());
    viennacl::linalg::detail::amg::assign_to_dense(a, dense);
    vector_of<T>(job, kResult) = viennacl::linalg::prod(dense, vector_of<T>(job, kX));
  });
}

const Implementation kSpmv(
    [] {
      return for_reals<Spmv>()
          .only(&Spmv::format, contract::SparseFormat::Dense)
          .only(&Spmv::alpha, 1.0)
          .only(&Spmv::update, false);
    },
    run);

}  // namespace vclcheck::ops::densified
