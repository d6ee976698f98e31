#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::ops::scan {

void run(Job& job, const contract::Scan& call) {
  with_number(job.type(), [&](auto zero) {
    auto x = vector_of<decltype(zero)>(job, kX);
    auto result = vector_of<decltype(zero)>(job, call.output());
    switch (call.kind) {
      case contract::Scan::Kind::Inclusive:
        return viennacl::linalg::inclusive_scan(x, result);
      case contract::Scan::Kind::Exclusive:
        return viennacl::linalg::exclusive_scan(x, result);
    }
  });
}

const Implementation kScan(for_numbers<contract::Scan>, run);

}  // namespace vclcheck::ops::scan
