// Prints the seconds that a threaded loop over Eigen's fixed-size LLT takes for 2^20 inverses of
// order 6.

// GCC 12's own AVX-512 header sets this warning off wherever Eigen's products are inlined.
#if defined(__AVX512F__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <Eigen/Cholesky>
#include <iostream>

#include "benchmarks/timing.hpp"

int main() {
  using Matrix = Eigen::Matrix<double, 6, 6>;
  constexpr std::size_t kBatch = std::size_t{1} << 20U;
  const std::vector<double> original = vclcheck::definite_batch(6, kBatch);
  std::vector<double> values;
  const auto invert_all = [&] {
#pragma omp parallel for schedule(static)
    for (std::size_t b = 0; b < kBatch; ++b) {
      Eigen::Map<Matrix> matrix(&values[b * 36]);
      matrix = Eigen::LLT<Matrix>(matrix).solve(Matrix::Identity());
    }
  };
  std::cout << vclcheck::median_seconds([&] { values = original; }, invert_all) << '\n';
  const Matrix product =
      Eigen::Map<const Matrix>(original.data()) * Eigen::Map<const Matrix>(values.data());
  return product.isIdentity(1e-12) ? 0 : 1;
}
