#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"

namespace vclcheck::blas::ops::inverse {

const Family kGetrf = Family::lapack("getrf");
const Family kGetri = Family::lapack("getri");

void run(Job& job, const contract::Inverse& /*call*/) {
  const Matrix a = copy_of_a_in(job, contract::kResult);
  const Routine getrf(kGetrf, job.type());
  const Routine getri(kGetri, job.type());
  const Scratch pivots(job, getrf.integer_type(), a.rows);
  Number answer(job.type());
  getri.regardless_of_info({a.rows, a.data, a.ld, pivots.data(), answer.data(), kQuery});
  const Scratch work = workspace_as_answered(job, job.type(), answer);
  job.timed([&] {
    for (Index i = 0; i < a.batch; ++i) {
      getrf.regardless_of_info({a.rows, a.cols, a[i].data, a.ld, pivots.data()});
      getri.regardless_of_info(
          {a.rows, a[i].data, a.ld, pivots.data(), work.data(), work.matrix().rows});
    }
  });
}

const Binding kBinding(Offering<contract::Inverse>(all_types(), by_columns(kLayout))
                           .only(&contract::Inverse::method, contract::Inverse::Method::Lu),
                       {kGetrf, kGetri}, run);

}  // namespace vclcheck::blas::ops::inverse
