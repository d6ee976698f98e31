#include "backends/worker/operands.hpp"

namespace vclcheck::ops::convert {

const Implementation kImplementation("convert", [](Job& job) {
  if (!job.device().int64 && job.buffer("result").type != job.type()) {
    throw Unsupported("ViennaCL's conversions need 64-bit integers, and the device has none");
  }
  visit_number(job.type(), [&](auto from) {
    visit_number(job.buffer("result").type, [&](auto to) {
      job.vector<decltype(to)>("result") = job.vector<decltype(from)>("x");
    });
  });
});

}  // namespace vclcheck::ops::convert
