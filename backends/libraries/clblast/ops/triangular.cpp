#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/products.hpp"
#include "protocol/ops/solvers.hpp"

namespace vclcheck::clblast::triangular_op {

using contract::TriangularSolve;
using contract::Trmm;

constexpr auto kTrmm = CLBLAST_ALL(trmm);
constexpr auto kTrmv = CLBLAST_ALL(trmv);
constexpr auto kTrsm = CLBLAST_ALL(trsm);
constexpr auto kTrsv = CLBLAST_ALL(trsv);

template <typename OnMatrix, typename OnVector>
void overwrite(const Job& job, const contract::TriangularOperation& call, const OnMatrix& on_matrix,
               const OnVector& on_vector) {
  if (call.on_matrix) {
    enqueue(job, on_matrix, layout(job, kResult), side(call.side), triangular(job, call, kResult),
            shape(job, kResult), call.alpha, operand(job, kA), operand(job, kResult));
  } else {
    enqueue(job, on_vector, layout(job, kA), triangular(job, call, kA), length(job, kResult),
            operand(job, kA), operand(job, kResult));
  }
}

void multiply(Job& job, const Trmm& call) {
  overwrite(job, call, kTrmm, kTrmv);
}

void solve(Job& job, const TriangularSolve& call) {
  overwrite(job, call, kTrsm, kTrsv);
}

const Implementation kMultiply([] { return offering<Trmm>(kTrmm); }, multiply);
const Implementation kSolve([] { return offering<TriangularSolve>(kTrsm); }, solve);

}  // namespace vclcheck::clblast::triangular_op
