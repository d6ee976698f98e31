#include "backends/worker/operands.hpp"

// Operations that move elements and compute nothing.
namespace vclcheck::ops::rearrange {

template <typename T>
void extract(Job& job) {
  const auto a = job.matrix<T>("a");
  auto result = job.vector<T>("result");
  const std::string& part = job.parameters().text("part");
  const auto index = static_cast<int>(job.parameters().integer("index"));
  if (part == "row") result = viennacl::row(a, static_cast<unsigned>(index));
  if (part == "column") result = viennacl::column(a, static_cast<unsigned>(index));
  if (part == "diagonal") result = viennacl::diag(a, index);
}

const Implementation kTranspose("transpose", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    const auto a = job.matrix<decltype(zero)>("a");
    auto result = job.matrix<decltype(zero)>("result");
    if (job.placement("result").view == View::Full && a.size1() != a.size2()) {
      // The assignment would give a whole matrix new memory, and then make this call.
      viennacl::linalg::trans(viennacl::trans(a), result);
    } else {
      result = viennacl::trans(a);
    }
  });
});

const Implementation kExtract("extract", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { extract<decltype(zero)>(job); });
});

const Implementation kDiagonal("diagonal", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    const auto x = job.vector<decltype(zero)>("x");
    auto result = job.matrix<decltype(zero)>("result");
    result = viennacl::diag(x, static_cast<int>(job.parameters().integer("index")));
  });
});

}  // namespace vclcheck::ops::rearrange
