#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::gemv {

using contract::Gemv;

const Family kGemv = Family::blas("gemv");

void run(Job& job, const Gemv& call) {
  const auto [a, x, y, op] = GemvArguments(job, call);
  Routine(kGemv,
          job.type())({op, a.rows, a.cols, Number(job.type(), call.alpha), a.data, a.ld, x.data,
                       x.increment, Number(job.type(), call.beta), y.data, y.increment});
}

const Binding kPlain(Offering<Gemv>(all_types(), backward(kLayout))
                         .without(&Gemv::op_a, &contract::Transposition::conjugated),
                     {kGemv}, run);
const Binding kConjugated(Offering<Gemv>(complex_types(), by_columns(backward(kLayout))), {kGemv},
                          run);

}  // namespace vclcheck::blas::ops::gemv
