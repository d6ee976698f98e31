#include "backends/worker/operands.hpp"

namespace vclcheck::ops::convert {

const Implementation kImplementation("convert", [](Job& job) {
  visit_number(job.type(), [&](auto from) {
    visit_number(job.buffer("result").type, [&](auto to) {
      job.vector<decltype(to)>("result") = job.vector<decltype(from)>("x");
    });
  });
});

}  // namespace vclcheck::ops::convert
