#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::blas::ops::svd {

using contract::Svd;

const Family kGesdd = Family::lapack("gesdd");

void transpose_in_place(const Matrix& square) {
  for (Index col = 0; col < square.cols; ++col) {
    for (Index row = col + 1; row < square.rows; ++row)
      std::swap_ranges(square.at(row, col), square.at(row + 1, col), square.at(col, row));
  }
}

void run(Job& job, const Svd& /*call*/) {
  const Matrix a = copy_of_a_in(job, Svd::kSigma);
  const Matrix left = matrix_of(job, Svd::kLeft);
  const Matrix right = matrix_of(job, Svd::kRight);
  const Routine gesdd(kGesdd, job.type());
  const Index count = std::min(a.rows, a.cols);
  const Scratch values(job, job.type(), count);
  const Scratch integers(job, gesdd.integer_type(), 8 * count);
  const auto decompose = [&](std::byte* work, Index length) {
    require_convergence("gesdd", gesdd.info({Letter::AllVectors, a.rows, a.cols, a.data, a.ld,
                                             values.data(), left.data, left.ld, right.data,
                                             right.ld, work, length, integers.data()}));
  };
  Number answer(job.type());
  decompose(answer.data(), kQuery);
  const Scratch work = workspace_as_answered(job, answer);
  job.timed([&] { decompose(work.data(), work.matrix().rows); });
  spread_diagonal(values, a);
  transpose_in_place(right);
}

const Binding kBinding(Offering<Svd>(real_types(), by_columns(kLayout)), {kGesdd}, run);

}  // namespace vclcheck::blas::ops::svd
