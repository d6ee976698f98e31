#include "backends/worker/operands.hpp"

namespace vclcheck::ops::scan {

const Implementation kImplementation("scan", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    auto x = job.vector<decltype(zero)>("x");
    auto result = job.vector<decltype(zero)>(job.has("result") ? "result" : "x");
    if (job.parameters().text("kind") == "inclusive") {
      viennacl::linalg::inclusive_scan(x, result);
    } else {
      viennacl::linalg::exclusive_scan(x, result);
    }
  });
});

}  // namespace vclcheck::ops::scan
