#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::outer {

using contract::Outer;

constexpr auto kGeru = VCLCHECK_FAMILY(cublasSger, cublasDger, cublasCgeru, cublasZgeru);
constexpr auto kGerc = VCLCHECK_FAMILY(cublasSger, cublasDger, cublasCgerc, cublasZgerc);

void run(Job& job, const Outer& call) {
  const auto [a, x, y] = GerArguments(job);
  if (!call.update) zero(a);
  const auto& ger = call.conjugated ? kGerc : kGeru;
  ger(job.type(), a.rows, a.cols, Number(job.type(), call.alpha), x.data, x.increment, y.data,
      y.increment, a.data, a.ld);
}

const Implementation kPlain(
    [] { return Offering<Outer>(all_types(), backward(kLayout)).only(&Outer::conjugated, false); },
    run);
const Implementation kConjugated(
    [] { return Offering<Outer>(all_types(), by_columns(backward(kLayout))); }, run);

}  // namespace vclcheck::cublas::ops::outer
