#include "backends/libraries/viennacl/ops/sparse/upload.hpp"
#include "backends/libraries/viennacl/triangle_tags.hpp"

namespace vclcheck::ops::sparse_triangular {

void run(Job& job, const contract::SparseTriangularSolve& call) {
  visit_real(job.type(), [&](auto zero) {
    viennacl::compressed_matrix<decltype(zero)> a;
    sparse::upload_input(job, sparse::operand_a(call.n, contract::SparseSource::Map), a);
    auto result = vector_of<decltype(zero)>(job, kResult);
    with_tag(call.triangle, [&](auto tag) {
      call.transposed ? viennacl::linalg::inplace_solve(viennacl::trans(a), result, tag)
                      : viennacl::linalg::inplace_solve(a, result, tag);
    });
  });
}

const Implementation kSolve(for_reals<contract::SparseTriangularSolve>, run);

}  // namespace vclcheck::ops::sparse_triangular
