#include "backends/worker/operands.hpp"

// Reads and writes of single elements, each of which is a transfer.
namespace vclcheck::ops::traverse {

template <typename T>
void walk_vector(Job& job) {
  const auto x = job.vector<T>("x");
  auto result = job.vector<T>("result");
  const std::string& order = job.parameters().text("order");
  std::size_t written = 0;
  const auto append = [&](T value) { result[written++] = value; };
  if (order == "forward") {
    for (auto at = x.begin(); at != x.end(); ++at) append(*at);
  } else if (order == "reverse") {
    for (auto i = static_cast<std::ptrdiff_t>(x.size()); i > 0; --i) append(*(x.begin() + (i - 1)));
  } else {
    while (written < x.size()) append(x[written]);
  }
}

template <typename T>
void walk_matrix(Job& job) {
  const auto a = job.matrix<T>("a");
  auto result = job.matrix<T>("result");
  for (std::size_t i = 0; i < a.size1(); ++i) {
    for (std::size_t j = 0; j < a.size2(); ++j) result(i, j) = static_cast<T>(a(i, j));
  }
}

template <typename T>
std::int32_t lexicographic_order(Job& job) {
  const auto x = job.vector<T>("x");
  const auto y = job.vector<T>("y");
  auto left = x.begin();
  auto right = y.begin();
  for (; left != x.end() && right != y.end(); ++left, ++right) {
    const T first = *left;
    const T second = *right;
    if (first < second) return -1;
    if (second < first) return 1;
  }
  return static_cast<int>(left != x.end()) - static_cast<int>(right != y.end());
}

const Implementation kTraverse("traverse", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    if (job.has("a")) return walk_matrix<decltype(zero)>(job);
    walk_vector<decltype(zero)>(job);
  });
});

const Implementation kCompare("compare", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    job.store<std::int32_t>("result", {lexicographic_order<decltype(zero)>(job)});
  });
});

}  // namespace vclcheck::ops::traverse
