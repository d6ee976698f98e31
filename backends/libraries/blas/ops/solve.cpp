#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"

namespace vclcheck::blas::ops::solve {

using contract::Solve;

const Family kGetrf = Family::lapack("getrf");
const Family kGetrs = Family::lapack("getrs");
const Family kPotrf = Family::lapack("potrf");
const Family kPotrs = Family::lapack("potrs");

void by_lu(Job& job, const Solve& call) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix& a = factors.matrix();
  const Routine getrf(kGetrf, job.type());
  const Scratch pivots(job, getrf.integer_type(), a.rows);
  with_right_hand_sides(job, call, [&](const Matrix& b) {
    getrf.regardless_of_info({a.rows, a.cols, a.data, a.ld, pivots.data()});
    Routine(kGetrs, job.type())
        .regardless_of_info({Op::None, a.rows, b.cols, a.data, a.ld, pivots.data(), b.data, b.ld});
  });
}

void by_cholesky(Job& job, const Solve& call) {
  const Scratch factor(job, matrix_of(job, contract::kA));
  const Matrix& a = factor.matrix();
  with_right_hand_sides(job, call, [&](const Matrix& b) {
    Routine(kPotrf, job.type()).regardless_of_info({Uplo::Lower, a.rows, a.data, a.ld});
    Routine(kPotrs, job.type())
        .regardless_of_info({Uplo::Lower, a.rows, b.cols, a.data, a.ld, b.data, b.ld});
  });
}

Offering<Solve> offering(Solve::Method method) {
  return Offering<Solve>(all_types(), by_columns(kLayout)).only(&Solve::method, method);
}

const Binding kByLu(offering(Solve::Method::Lu), {kGetrf, kGetrs}, by_lu);
const Binding kByCholesky(offering(Solve::Method::Cholesky), {kPotrf, kPotrs}, by_cholesky);

}  // namespace vclcheck::blas::ops::solve
