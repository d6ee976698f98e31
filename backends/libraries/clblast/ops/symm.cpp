#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::clblast::symm_op {

using contract::Hemm;
using contract::Symm;

constexpr auto kSymm = CLBLAST_ALL(symm);
constexpr auto kSymv = CLBLAST_REAL(symv);
constexpr auto kHemm = CLBLAST_COMPLEX(hemm);
constexpr auto kHemv = CLBLAST_COMPLEX(hemv);

template <typename OnMatrix, typename OnVector>
void multiply(const Job& job, const contract::SymmetricProduct& call, const OnMatrix& on_matrix,
              const OnVector& on_vector) {
  if (call.on_matrix) {
    enqueue(job, on_matrix, layout(job, kA), side(call.side), triangle(call.half),
            shape(job, kResult), call.alpha, operand(job, kA), operand(job, kB), call.beta,
            operand(job, kResult));
  } else {
    enqueue(job, on_vector, layout(job, kA), triangle(call.half), length(job, kX), call.alpha,
            operand(job, kA), operand(job, kX), call.beta, operand(job, kResult));
  }
}

void symmetric(Job& job, const Symm& call) {
  multiply(job, call, kSymm, kSymv);
}

void hermitian(Job& job, const Hemm& call) {
  multiply(job, call, kHemm, kHemv);
}

const Implementation kOnMatrix([] { return offering<Symm>(kSymm).only(&Symm::on_matrix, true); },
                               symmetric);
const Implementation kOnVector([] { return offering<Symm>(kSymv).only(&Symm::on_matrix, false); },
                               symmetric);
const Implementation kHermitian([] { return offering<Hemm>(kHemm); }, hermitian);

}  // namespace vclcheck::clblast::symm_op
