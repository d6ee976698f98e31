#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/mirror.hpp"

// Symmetric and Hermitian systems, by Bunch and Kaufman's pivoting.
namespace vclcheck::blas::ops::indefinite {

using contract::Factoring;

Family family(const std::string& stem, bool hermitian) {
  return hermitian ? Family::hermitian(stem) : Family::lapack("sy" + stem);
}

void solve(Job& job, const contract::Solve& call) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix& a = factors.matrix();
  const Routine sysv(family("sv", call.hermitian), job.type());
  const Scratch pivots(job, sysv.integer_type(), a.rows);
  with_right_hand_sides(job, call, [&](const Matrix& b) {
    with_workspace(job, [&](std::byte* work, Index length) {
      return sysv.info({uplo_of(call.half), a.rows, b.cols, a.data, a.ld, pivots.data(), b.data,
                        b.ld, work, length});
    });
  });
}

void invert(Job& job, const contract::Inverse& call) {
  const Matrix a = copy_of_a_in(job, contract::kResult);
  const Uplo uplo = uplo_of(call.half);
  const Routine sytrf(family("trf", call.hermitian), job.type());
  const Routine sytri(family("tri", call.hermitian), job.type());
  const Scratch pivots(job, sytrf.integer_type(), a.rows);
  const Scratch rows(job, a.type, 2 * a.rows);
  with_workspace(job, [&](std::byte* work, Index length) {
    const int info = sytrf.info({uplo, a.rows, a.data, a.ld, pivots.data(), work, length});
    if (length == kQuery) return info;
    return sytri.info({uplo, a.rows, a.data, a.ld, pivots.data(), rows.data()});
  });
  mirror_half(a, uplo, call.hermitian);
}

template <typename Contract>
Offering<Contract> offering(bool hermitian) {
  return Offering<Contract>(all_types(), by_columns(kLayout))
      .only(&Factoring::method, Factoring::Method::Indefinite)
      .only(&Factoring::hermitian, hermitian);
}

const Binding kSymmetricSolve(offering<contract::Solve>(false), {family("sv", false)}, solve);
const Binding kHermitianSolve(offering<contract::Solve>(true), {family("sv", true)}, solve);
const Binding kSymmetricInverse(offering<contract::Inverse>(false),
                                {family("trf", false), family("tri", false)}, invert);
const Binding kHermitianInverse(offering<contract::Inverse>(true),
                                {family("trf", true), family("tri", true)}, invert);

}  // namespace vclcheck::blas::ops::indefinite
