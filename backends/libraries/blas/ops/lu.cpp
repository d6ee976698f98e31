#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"

namespace vclcheck::blas::ops::lu {

const Family kGetrf = Family::lapack("getrf");

void run(Job& job, const contract::Lu& /*call*/) {
  const Matrix a = copy_of_a_in(job, contract::kResult);
  const Routine getrf(kGetrf, job.type());
  const Scratch pivots(job, getrf.integer_type(), std::min(a.rows, a.cols));
  zero(pivots.matrix());
  job.timed([&] { getrf.regardless_of_info({a.rows, a.cols, a.data, a.ld, pivots.data()}); });
  if (getrf.integer_type() == ScalarType::I64) {
    store_pivots(job, pivots.read<std::int64_t>());
  } else {
    store_pivots(job, pivots.read<std::int32_t>());
  }
}

const Binding kBinding(Offering<contract::Lu>(all_types(), by_columns(kLayout)), {kGetrf}, run);

}  // namespace vclcheck::blas::ops::lu
