#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::symm {

using contract::Hemm;
using contract::Symm;

constexpr auto kSymm = VCLCHECK_SDCZ(cublas, symm);
constexpr auto kSymv = VCLCHECK_SDCZ(cublas, symv);
constexpr auto kHemm = VCLCHECK_CZ(cublas, hemm);
constexpr auto kHemv = VCLCHECK_CZ(cublas, hemv);

template <typename Contract, const auto& kFamily>
void on_matrix(Job& job, const Contract& call) {
  const auto [a, b, c, side, uplo] = SymmArguments(job, call);
  kFamily(job.type(), side, uplo, c.rows, c.cols, Number(job.type(), call.alpha), a.data, a.ld,
          b.data, b.ld, Number(job.type(), call.beta), c.data, c.ld);
}

template <typename Contract, const auto& kFamily>
void on_vector(Job& job, const Contract& call) {
  const auto [a, x, y, uplo] = SymvArguments(job, call);
  kFamily(job.type(), uplo, a.rows, Number(job.type(), call.alpha), a.data, a.ld, x.data,
          x.increment, Number(job.type(), call.beta), y.data, y.increment);
}

const Implementation kBySymm(
    [] { return Offering<Symm>(all_types(), kLayout).only(&Symm::on_matrix, true); },
    on_matrix<Symm, kSymm>);
const Implementation kBySymv([] { return Offering<Symm>(all_types(), backward(kLayout)); },
                             on_vector<Symm, kSymv>);
const Implementation kByHemm(
    [] { return Offering<Hemm>(complex_types(), kLayout).only(&Hemm::on_matrix, true); },
    on_matrix<Hemm, kHemm>);
const Implementation kByHemv(
    [] { return Offering<Hemm>(complex_types(), by_columns(backward(kLayout))); },
    on_vector<Hemm, kHemv>);

}  // namespace vclcheck::cublas::ops::symm
