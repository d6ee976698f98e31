#include <deque>

#include <viennacl/linalg/inner_prod.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::dot {

/// The rows of `a` are the vectors of the tuple.
template <typename T>
void several(Job& job) {
  const Placement& a = job.placement("a");
  std::deque<viennacl::vector_base<T>> rows;  // Never moved: moving would copy the elements.
  std::vector<const viennacl::vector_base<T>*> tuple;
  for (std::size_t i = 0; i < a.rows.size; ++i) {
    tuple.push_back(&rows.emplace_back(job.memory("a"), a.cols.size, a.offset(i, 0), a.col_step()));
  }
  const auto x = job.vector<T>("x");
  auto result = job.vector<T>("result");
  result = viennacl::linalg::inner_prod(x, viennacl::vector_tuple<T>(tuple));
}

const Implementation kImplementation("dot", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (job.has("a")) return several<T>(job);
    const auto x = job.vector<T>("x");
    const auto y = job.vector<T>("y");
    job.store<T>("result", {evaluate_scalar<T>(job, viennacl::linalg::inner_prod(x, y))});
  });
});

}  // namespace vclcheck::ops::dot
