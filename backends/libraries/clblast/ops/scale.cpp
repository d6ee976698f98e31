#include "backends/libraries/clblast/shared_routines.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::clblast::scale_op {

using contract::Scale;

void of_vector(Job& job, const Scale& call) {
  if (!call.in_place) copy_vector(job, kX, kResult);
  scale_vector(job, call.alpha, call.output());
}

void of_matrix(Job& job, const Scale& call) {
  copy_matrix(job, call.alpha, {}, kA, kResult);
}

const Implementation kOfVector(
    [] { return offering<Scale>(kScal).only(&Scale::divide, false).only(&Scale::matrices, false); },
    of_vector);
const Implementation kOfMatrix(
    [] {
      return offering<Scale>(kOmatcopy)
          .only(&Scale::divide, false)
          .only(&Scale::matrices, true)
          .only(&Scale::in_place, false);
    },
    of_matrix);

}  // namespace vclcheck::clblast::scale_op
