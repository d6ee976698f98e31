#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"
#include "protocol/ops/reductions.hpp"

// Reads and writes of single elements, each of which is a transfer.
namespace vclcheck::ops::traverse {

using Order = contract::Traverse::Order;

template <typename T>
void walk_vector(Job& job, Order order) {
  const auto x = vector_of<T>(job, kX);
  auto result = vector_of<T>(job, kResult);
  std::size_t written = 0;
  const auto append = [&](T value) { result[written++] = value; };
  switch (order) {
    case Order::Forward:
      for (auto at = x.begin(); at != x.end(); ++at) append(*at);
      break;
    case Order::Reverse:
      for (auto i = static_cast<std::ptrdiff_t>(x.size()); i > 0; --i)
        append(*(x.begin() + (i - 1)));
      break;
    case Order::Indexed:
      while (written < x.size()) append(x[written]);
      break;
  }
}

template <typename T>
void walk_matrix(Job& job) {
  const auto a = matrix_of<T>(job, kA);
  auto result = matrix_of<T>(job, kResult);
  for (std::size_t i = 0; i < a.size1(); ++i) {
    for (std::size_t j = 0; j < a.size2(); ++j) result(i, j) = static_cast<T>(a(i, j));
  }
}

template <typename T>
std::int32_t lexicographic_order(Job& job) {
  const auto x = vector_of<T>(job, kX);
  const auto y = vector_of<T>(job, kY);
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

void traverse(Job& job, const contract::Traverse& call) {
  with_number(job.type(), [&](auto zero) {
    if (call.matrices) return walk_matrix<decltype(zero)>(job);
    walk_vector<decltype(zero)>(job, call.order);
  });
}

const Implementation kTraverse(for_numbers<contract::Traverse>, traverse);

void compare(Job& job, const contract::Compare& /*call*/) {
  with_number(job.type(), [&](auto zero) {
    job.store<std::int32_t>(kResult, {lexicographic_order<decltype(zero)>(job)});
  });
}

const Implementation kCompare(for_numbers<contract::Compare>, compare);

}  // namespace vclcheck::ops::traverse
