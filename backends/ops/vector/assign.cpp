#include <viennacl/vector_proxy.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::assign {

template <typename T>
void within_vector(Job& job) {
  const std::string& pattern = job.parameters().text("pattern");
  auto x = job.vector<T>("x");
  const std::size_t half = x.size() / 2;
  const auto part = [&](std::size_t start, std::size_t stride, std::size_t size) {
    return viennacl::vector_slice<viennacl::vector_base<T>>(x,
                                                            viennacl::slice(start, stride, size));
  };
  const auto copy = [](viennacl::vector_base<T>&& target, const viennacl::vector_base<T>& source) {
    target = source;
  };
  if (pattern == "self") copy(part(0, 1, x.size()), x);
  if (pattern == "halves") copy(part(0, 1, half), part(half, 1, half));
  if (pattern == "interleaved") copy(part(0, 2, half), part(1, 2, half));
}

const Implementation kImplementation("assign", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (job.has("a")) return assign_result(job, "a", job.matrix<T>("a"));
    within_vector<T>(job);
  });
});

}  // namespace vclcheck::ops::assign
