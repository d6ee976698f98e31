#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/matrices.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::cublas::ops::transpose {

void run(Job& job, const contract::Transpose& call) {
  const Matrix a = matrix_of(job, contract::kA);
  const Matrix result = matrix_of(job, contract::kResult);
  assign(op_for({true, call.conjugated}, a, result.transposed), a, result);
}

const Implementation kOffer([] { return Offering<contract::Transpose>(all_types(), kLayout); },
                            run);

}  // namespace vclcheck::cublas::ops::transpose
