#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"
#include "protocol/ops/solvers.hpp"

namespace vclcheck::cublas::ops::triangular {

constexpr auto kTrmm = VCLCHECK_SDCZ(cublas, trmm);
constexpr auto kTrmv = VCLCHECK_SDCZ(cublas, trmv);
constexpr auto kTrsm = VCLCHECK_SDCZ(cublas, trsm);
constexpr auto kTrsv = VCLCHECK_SDCZ(cublas, trsv);

template <typename Contract>
void on_matrix(Job& job, const Contract& call) {
  const auto [a, uplo, op, diag] = TriangleArguments(job, call);
  const Matrix b = matrix_of(job, contract::kResult);
  const Side side = side_for(call.side, b);
  const Number alpha(job.type(), call.alpha);
  if constexpr (std::is_same_v<Contract, contract::Trmm>) {
    // This trmm has an output of its own, which may be b.
    kTrmm(job.type(), side, uplo, op, diag, b.rows, b.cols, alpha, a.data, a.ld, b.data, b.ld,
          b.data, b.ld);
  } else {
    kTrsm(job.type(), side, uplo, op, diag, b.rows, b.cols, alpha, a.data, a.ld, b.data, b.ld);
  }
}

template <typename Contract>
void on_vector(Job& job, const Contract& call) {
  const auto [a, uplo, op, diag] = TriangleArguments(job, call);
  const Vector x = vector_of(job, contract::kResult);
  const auto& family = std::is_same_v<Contract, contract::Trmm> ? kTrmv : kTrsv;
  family(job.type(), uplo, op, diag, a.rows, a.data, a.ld, x.data, x.increment);
}

template <typename Contract>
struct Offers {
  Implementation matrix{
      [] { return Offering<Contract>(all_types(), kLayout).only(&Contract::on_matrix, true); },
      on_matrix<Contract>};
  Implementation vector{[] {
                          return Offering<Contract>(all_types(), backward(kLayout))
                              .without(&Contract::op_a, &contract::Transposition::conjugated);
                        },
                        on_vector<Contract>};
  Implementation conjugated{
      [] { return Offering<Contract>(complex_types(), by_columns(backward(kLayout))); },
      on_vector<Contract>};
};

const Offers<contract::Trmm> kProducts;
const Offers<contract::TriangularSolve> kSolutions;

}  // namespace vclcheck::cublas::ops::triangular
