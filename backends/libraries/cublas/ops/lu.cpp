#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::lu {

void run(Job& job, const contract::Lu& /*call*/) {
  store_pivots(job, factor_lu(job, copy_of_a_in(job, contract::kResult)).read<int>());
}

const Implementation kOffer(
    [] {
      return Offering<contract::Lu>(all_types(), by_columns(kLayout))
          .hindered_by(without_cusolver());
    },
    run);

}  // namespace vclcheck::cublas::ops::lu
