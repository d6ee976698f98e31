#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::gemv {

using contract::Gemv;

constexpr auto kGemv = VCLCHECK_SDCZ(cublas, gemv);

void run(Job& job, const Gemv& call) {
  const auto [a, x, y, op] = GemvArguments(job, call);
  kGemv(job.type(), op, a.rows, a.cols, Number(job.type(), call.alpha), a.data, a.ld, x.data,
        x.increment, Number(job.type(), call.beta), y.data, y.increment);
}

const Implementation kPlain(
    [] {
      return Offering<Gemv>(all_types(), backward(kLayout))
          .without(&Gemv::op_a, &contract::Transposition::conjugated);
    },
    run);
const Implementation kConjugated(
    [] { return Offering<Gemv>(complex_types(), by_columns(backward(kLayout))); }, run);

}  // namespace vclcheck::cublas::ops::gemv
