#include "backends/libraries/blas/binding.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::blas::ops::dot {

using contract::Dot;

const Family kDotu{Family::Part::Blas, {"sdot", "ddot", "cdotu", "zdotu"}};
const Family kDotc{Family::Part::Blas, {"sdot", "ddot", "cdotc", "zdotc"}};

// Compilers disagree on how a complex value is returned, which the C interface avoids.
Number complex_dot(const Routine& dot, ScalarType type, const Vector& x, const Vector& y) {
  // An integer by value fills a register, whichever its width.
  auto* const by_argument =
      dot.object().c_function<void(Index, const void*, Index, const void*, Index, void*)>(
          "cblas_" + dot.name() + "_sub");
  if (by_argument == nullptr)
    return dot.complex({x.size, x.data, x.increment, y.data, y.increment});
  Number sum(type, std::numeric_limits<double>::quiet_NaN());
  by_argument(x.size, x.data, x.increment, y.data, y.increment, sum.data());
  return sum;
}

void run(Job& job, const Dot& call) {
  const Vector x = vector_of(job, contract::kX);
  const Vector y = vector_of(job, call.second());
  const Routine dot(call.conjugated ? kDotc : kDotu, job.type());
  store(job, contract::kResult,
        is_complex(job.type()) ? complex_dot(dot, job.type(), x, y)
                               : dot.real({x.size, x.data, x.increment, y.data, y.increment}));
}

Offering<Dot> offering(bool conjugated) {
  return Offering<Dot>(all_types(), backward(kLayout))
      .only(&Dot::several, false)
      .only(&Dot::scalars, contract::Scalars::Host)
      .only(&Dot::conjugated, conjugated);
}

const Binding kPlain(offering(false), {kDotu}, run);
const Binding kConjugated(offering(true), {kDotc}, run);

}  // namespace vclcheck::blas::ops::dot
