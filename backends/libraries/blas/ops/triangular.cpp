#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"
#include "protocol/ops/solvers.hpp"

namespace vclcheck::blas::ops::triangular {

const Family kTrmm = Family::blas("trmm");
const Family kTrmv = Family::blas("trmv");
const Family kTrsm = Family::blas("trsm");
const Family kTrsv = Family::blas("trsv");

template <const Family& kFamily>
void on_matrix(Job& job, const contract::TriangularOperation& call) {
  const auto [a, uplo, op, diag] = TriangleArguments(job, call);
  const Matrix b = matrix_of(job, contract::kResult);
  Routine(kFamily, job.type())({side_for(call.side, b), uplo, op, diag, b.rows, b.cols,
                                Number(job.type(), call.alpha), a.data, a.ld, b.data, b.ld});
}

template <const Family& kFamily>
void on_vector(Job& job, const contract::TriangularOperation& call) {
  const auto [a, uplo, op, diag] = TriangleArguments(job, call);
  const Vector x = vector_of(job, contract::kResult);
  Routine(kFamily, job.type())({uplo, op, diag, a.rows, a.data, a.ld, x.data, x.increment});
}

template <typename Contract, const Family& kOnMatrix, const Family& kOnVector>
struct Bindings {
  Binding matrix{Offering<Contract>(all_types(), kLayout).only(&Contract::on_matrix, true),
                 {kOnMatrix},
                 on_matrix<kOnMatrix>};
  Binding vector{Offering<Contract>(all_types(), backward(kLayout))
                     .without(&Contract::op_a, &contract::Transposition::conjugated),
                 {kOnVector},
                 on_vector<kOnVector>};
  Binding conjugated{Offering<Contract>(complex_types(), by_columns(backward(kLayout))),
                     {kOnVector},
                     on_vector<kOnVector>};
};

const Bindings<contract::Trmm, kTrmm, kTrmv> kProducts;
const Bindings<contract::TriangularSolve, kTrsm, kTrsv> kSolutions;

}  // namespace vclcheck::blas::ops::triangular
