#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::symm {

using contract::Hemm;
using contract::Symm;
using contract::SymmetricProduct;

const Family kSymm = Family::blas("symm");
const Family kHemm = Family::blas("hemm");
const Family kRealSymv = Family::blas("symv");
const Family kComplexSymv = Family::lapack("symv");
const Family kHemv = Family::blas("hemv");

template <const Family& kFamily>
void on_matrix(Job& job, const SymmetricProduct& call) {
  const auto [a, b, c, side, uplo] = SymmArguments(job, call);
  Routine(kFamily, job.type())({side, uplo, c.rows, c.cols, Number(job.type(), call.alpha), a.data,
                                a.ld, b.data, b.ld, Number(job.type(), call.beta), c.data, c.ld});
}

template <const Family& kFamily>
void on_vector(Job& job, const SymmetricProduct& call) {
  const auto [a, x, y, uplo] = SymvArguments(job, call);
  Routine(kFamily, job.type())({uplo, a.rows, Number(job.type(), call.alpha), a.data, a.ld, x.data,
                                x.increment, Number(job.type(), call.beta), y.data, y.increment});
}

const Binding kBySymm(Offering<Symm>(all_types(), kLayout).only(&Symm::on_matrix, true), {kSymm},
                      on_matrix<kSymm>);
const Binding kByRealSymv(Offering<Symm>(real_types(), backward(kLayout)), {kRealSymv},
                          on_vector<kRealSymv>);
const Binding kByComplexSymv(Offering<Symm>(complex_types(), backward(kLayout)), {kComplexSymv},
                             on_vector<kComplexSymv>);
const Binding kByHemm(Offering<Hemm>(complex_types(), kLayout).only(&Hemm::on_matrix, true),
                      {kHemm}, on_matrix<kHemm>);
const Binding kByHemv(Offering<Hemm>(complex_types(), by_columns(backward(kLayout))), {kHemv},
                      on_vector<kHemv>);

}  // namespace vclcheck::blas::ops::symm
