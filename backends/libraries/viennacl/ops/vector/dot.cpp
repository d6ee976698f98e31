#include <deque>

#include <viennacl/linalg/inner_prod.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::ops::dot {

/// The rows of `a` are the vectors of the tuple.
template <typename T>
void several(Job& job) {
  const Placement& a = job.placement(kA);
  std::deque<viennacl::vector_base<T>> rows;  // Never moved: moving would copy the elements.
  std::vector<const viennacl::vector_base<T>*> tuple;
  tuple.reserve(a.rows.size);
  for (std::size_t i = 0; i < a.rows.size; ++i) {
    tuple.push_back(
        &rows.emplace_back(handle_of(job, kA), a.cols.size, a.offset(i, 0), a.col_step()));
  }
  const auto x = vector_of<T>(job, kX);
  auto result = vector_of<T>(job, kResult);
  result = viennacl::linalg::inner_prod(x, viennacl::vector_tuple<T>(tuple));
}

void run(Job& job, const contract::Dot& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (call.several) return several<T>(job);
    const auto x = vector_of<T>(job, kX);
    const auto y = vector_of<T>(job, call.second());
    job.store<T>(kResult, {evaluate_scalar<T>(call.scalars, viennacl::linalg::inner_prod(x, y))});
  });
}

const Implementation kDot([] { return with_reductions(for_numbers<contract::Dot>()); }, run);

}  // namespace vclcheck::ops::dot
