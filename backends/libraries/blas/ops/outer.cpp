#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::outer {

using contract::Outer;

const Family kGeru{Family::Part::Blas, {"sger", "dger", "cgeru", "zgeru"}};
const Family kGerc{Family::Part::Blas, {"sger", "dger", "cgerc", "zgerc"}};

void run(Job& job, const Outer& call) {
  const auto [a, x, y] = GerArguments(job);
  if (!call.update) zero(a);
  const Routine ger(call.conjugated ? kGerc : kGeru, job.type());
  ger({a.rows, a.cols, Number(job.type(), call.alpha), x.data, x.increment, y.data, y.increment,
       a.data, a.ld});
}

const Binding kPlain(
    Offering<Outer>(all_types(), backward(kLayout)).only(&Outer::conjugated, false), {kGeru}, run);
const Binding kConjugated(Offering<Outer>(all_types(), by_columns(backward(kLayout))), {kGerc},
                          run);

}  // namespace vclcheck::blas::ops::outer
