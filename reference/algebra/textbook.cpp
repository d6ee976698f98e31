#include "reference/algebra/textbook.hpp"

namespace vclcheck::textbook {
namespace {

template <typename T, typename Term>
T remainder_of(T value, std::size_t count, Term term, Form form) {
  T rest = form == Form::OneByOne ? value : T{0};
  for (std::size_t k = 0; k < count; ++k) rest -= term(k);
  return form == Form::OneByOne ? rest : value + rest;
}

}  // namespace

Array factors(const Array& a, Form form) {
  return visit_real(a.type, [&](auto zero) {
    using T = decltype(zero);
    const std::size_t n = a.extent.rows;
    Array result = a;
    std::vector<T> column(n);
    for (std::size_t j = 0; j < n; ++j) {
      for (std::size_t i = 0; i < n; ++i) {
        const auto term = [&](std::size_t k) { return result.get<T>(i * n + k) * column[k]; };
        column[i] = remainder_of(a.get<T>(i * n + j), std::min(i, j), term, form);
        result.put<T>(i * n + j, i > j ? column[i] / column[j] : column[i]);
      }
    }
    return result;
  });
}

Array substituted(const Array& a, Triangle triangle, Array b, Form form) {
  visit_real(a.type, [&](auto zero) {
    using T = decltype(zero);
    const std::size_t n = a.extent.rows;
    const auto row_at = [&](std::size_t step) { return triangle.lower ? step : n - 1 - step; };
    for (std::size_t step = 0; step < n; ++step) {
      const std::size_t i = row_at(step);
      const auto term = [&](std::size_t k) {
        return a.get<T>(i * n + row_at(k)) * b.get<T>(row_at(k));
      };
      const T rest = remainder_of(b.get<T>(i), step, term, form);
      b.put<T>(i, triangle.unit ? rest : rest / a.get<T>(i * n + i));
    }
  });
  return b;
}

}  // namespace vclcheck::textbook
