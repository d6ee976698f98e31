#include "reference/generators/generator.hpp"

// The classic test matrices, by formulas in indices that count from 1.
namespace vclcheck {
namespace {

using Formula = double (*)(double i, double j, double n);

Generator by_formula(const char* name, const char* summary, Generator::Makes makes, bool integers,
                     Formula formula) {
  return {name, summary, makes, integers, {}, [formula](const Order& order) {
            std::vector<double> values;
            values.reserve(order.extent.count());
            for (std::size_t i = 1; i <= order.extent.rows; ++i) {
              for (std::size_t j = 1; j <= order.extent.cols; ++j) {
                values.push_back(formula(static_cast<double>(i), static_cast<double>(j),
                                         static_cast<double>(order.extent.rows)));
              }
            }
            return order.dense(values);
          }};
}

Operand pascal_matrix(const Order& order) {
  const std::size_t n = order.extent.rows;
  std::vector<double> a(n * n, 1);
  for (std::size_t i = 1; i < n; ++i) {
    for (std::size_t j = 1; j < n; ++j) a[i * n + j] = a[(i - 1) * n + j] + a[i * n + j - 1];
  }
  return order.dense(a);
}

}  // namespace

std::vector<Generator> named_generators() {
  constexpr auto kSymmetric = Generator::Makes::Symmetric;
  constexpr auto kSquare = Generator::Makes::Square;
  return {
      by_formula("identity", "the identity", kSymmetric, true,
                 [](double i, double j, double) { return i == j ? 1.0 : 0.0; }),
      by_formula("hilbert", "1 / (i + j - 1)", kSymmetric, false,
                 [](double i, double j, double) { return 1 / (i + j - 1); }),
      by_formula("lehmer", "min(i, j) / max(i, j)", kSymmetric, false,
                 [](double i, double j, double) { return std::min(i, j) / std::max(i, j); }),
      by_formula("minij", "min(i, j)", kSymmetric, true,
                 [](double i, double j, double) { return std::min(i, j); }),
      by_formula("kms", "Kac-Murdock-Szego: 2^-abs(i - j)", kSymmetric, false,
                 [](double i, double j, double) {
                   return std::ldexp(1.0, -static_cast<int>(std::abs(i - j)));
                 }),
      by_formula("wilkinson", "tridiagonal, with pairs of close eigenvalues", kSymmetric, false,
                 [](double i, double j, double n) {
                   return i == j ? std::abs((n + 1) / 2 - i) : (std::abs(i - j) == 1 ? 1 : 0);
                 }),
      by_formula(
          "frank", "upper Hessenberg, with determinant 1", kSquare, true,
          [](double i, double j, double n) { return j + 1 < i ? 0 : n + 1 - std::max(i, j); }),
      by_formula("growth", "partial pivoting doubles its last column at every step", kSquare, false,
                 [](double i, double j, double n) {
                   return i == j || j == n ? 1.0 : (j < i ? -1.0 : 0.0);
                 }),
      {"pascal",
       "binomial coefficients; its inverse has integer entries",
       kSymmetric,
       false,
       {},
       pascal_matrix}};
}

}  // namespace vclcheck
