#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::ops::convert {

void run(Job& job, const contract::Convert& call) {
  if (!job.device().info().int64 && job.buffer(kResult).type != job.type()) {
    throw Unsupported("ViennaCL's conversions need 64-bit integers, and the device has none");
  }
  visit_number(job.type(), [&](auto from) {
    visit_number(job.buffer(kResult).type, [&](auto to) {
      if (call.matrices) {
        matrix_of<decltype(to)>(job, kResult) = matrix_of<decltype(from)>(job, kA);
      } else {
        vector_of<decltype(to)>(job, kResult) = vector_of<decltype(from)>(job, kX);
      }
    });
  });
}

const Implementation kConvert(for_numbers<contract::Convert>, run);

}  // namespace vclcheck::ops::convert
