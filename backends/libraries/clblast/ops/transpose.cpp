#include "backends/libraries/clblast/shared_routines.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::clblast::transpose_op {

using contract::Transpose;

void run(Job& job, const Transpose& call) {
  copy_matrix(job, 1, {true, call.conjugated}, kA, kResult);
}

const Implementation kOffer([] { return offering<Transpose>(kOmatcopy); }, run);

}  // namespace vclcheck::clblast::transpose_op
