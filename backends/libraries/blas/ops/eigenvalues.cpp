#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::blas::ops::eigenvalues {

using contract::Eigenvalues;

const Family kSyevd = Family::lapack("syevd");

void run(Job& job, const Eigenvalues& /*call*/) {
  const Matrix a = copy_of_a_in(job, Eigenvalues::kVectors);
  std::byte* const values = array_of(job, Eigenvalues::kValues);
  const Routine syevd(kSyevd, job.type());
  const Scratch integers(job, syevd.integer_type(), 3 + 5 * a.rows);
  const auto decompose = [&](std::byte* work, Index length) {
    require_convergence(
        "syevd", syevd.info({Letter::WithVectors, Uplo::Lower, a.rows, a.data, a.ld, values, work,
                             length, integers.data(), integers.matrix().rows}));
  };
  Number answer(job.type());
  decompose(answer.data(), kQuery);
  const Scratch work = workspace_as_answered(job, answer);
  job.timed([&] { decompose(work.data(), work.matrix().rows); });
}

const Binding kBinding(Offering<Eigenvalues>(real_types(), by_columns(kLayout)), {kSyevd}, run);

}  // namespace vclcheck::blas::ops::eigenvalues
