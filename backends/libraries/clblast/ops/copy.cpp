#include "backends/libraries/clblast/shared_routines.hpp"
#include "backends/libraries/clblast/transfers.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::clblast::copy_op {

using contract::Copy;

void run(Job& job, const Copy& call) {
  upload(job, Copy::kUploaded, job.sent_bytes(Copy::kSource));
  if (call.matrices) {
    copy_matrix(job, 1, {}, Copy::kUploaded, Copy::kCopied);
  } else {
    copy_vector(job, Copy::kUploaded, Copy::kCopied);
  }
  upload(job, kResult, download(job, Copy::kCopied));
}

const Implementation kOffer([] { return offering<Copy>(kCopy); }, run);

}  // namespace vclcheck::clblast::copy_op
