// bench_cublas_loop TYPE M N K SECONDS prints the operations per second of a bare loop of the
// product that `soak` makes, on values that are uniform in [-1, 1].

#include <functional>
#include <iostream>
#include <random>

#include "benchmarks/cuda.hpp"
#include "benchmarks/timing.hpp"
#include "protocol/short_float.hpp"

namespace vclcheck {
namespace {

struct Shape {
  int m, n, k;
};

/// `Part` is the type of one component.
template <typename Part>
std::shared_ptr<Part> random_matrix(int rows, int cols, ScalarType type) {
  std::mt19937_64 random(static_cast<std::uint64_t>(rows));
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<Part> values(static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols) *
                           components_in(type));
  for (Part& value : values) {
    if constexpr (std::is_integral_v<Part>) {
      value = short_bits(uniform(random), type);
    } else {
      value = static_cast<Part>(uniform(random));
    }
  }
  return uploaded(values);
}

/// Row-major operands are cuBLAS's transposes, so b comes first.
template <typename Part, typename Number>
std::function<void()> product(cublasStatus_t (*gemm)(cublasHandle_t, cublasOperation_t,
                                                     cublasOperation_t, int, int, int,
                                                     const Number*, const Number*, int,
                                                     const Number*, int, const Number*, Number*,
                                                     int),
                              Number one, ScalarType type, Shape s) {
  return [=, handle = cublas_handle(), a = random_matrix<Part>(s.m, s.k, type),
          b = random_matrix<Part>(s.k, s.n, type), c = random_matrix<Part>(s.m, s.n, type)] {
    const Number zero{};
    const auto at = [](const auto& matrix) { return reinterpret_cast<Number*>(matrix.get()); };
    check(gemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, s.n, s.m, s.k, &one, at(b), s.n, at(a), s.k,
               &zero, at(c), s.n));
  };
}

std::function<void()> short_product(cudaDataType data, ScalarType type, Shape s) {
  using Part = std::uint16_t;
  return [=, handle = cublas_handle(), a = random_matrix<Part>(s.m, s.k, type),
          b = random_matrix<Part>(s.k, s.n, type), c = random_matrix<Part>(s.m, s.n, type)] {
    const float one = 1;
    const float zero = 0;
    check(cublasGemmEx(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, s.n, s.m, s.k, &one, b.get(), data,
                       s.n, a.get(), data, s.k, &zero, c.get(), data, s.n, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
  };
}

std::function<void()> product_in(ScalarType type, Shape shape) {
  switch (type) {
    case ScalarType::F16:
      return short_product(CUDA_R_16F, type, shape);
    case ScalarType::BF16:
      return short_product(CUDA_R_16BF, type, shape);
    case ScalarType::F32:
      return product<float>(cublasSgemm, 1.0F, type, shape);
    case ScalarType::F64:
      return product<double>(cublasDgemm, 1.0, type, shape);
    case ScalarType::C32:
      return product<float>(cublasCgemm, cuComplex{1, 0}, type, shape);
    case ScalarType::C64:
      return product<double>(cublasZgemm, cuDoubleComplex{1, 0}, type, shape);
    default:
      throw std::invalid_argument("cuBLAS has no product in this type");
  }
}

double operations_per_second(ScalarType type, Shape shape, double duration) {
  constexpr int kCallsInARow = 20;
  const std::function<void()> multiply = product_in(type, shape);
  const auto row_of_calls = [&] {
    for (int call = 0; call < kCallsInARow; ++call) multiply();
    check(cudaDeviceSynchronize());
  };
  row_of_calls();
  double seconds = 0;
  double calls = 0;
  while (seconds < duration) {
    seconds += seconds_of(row_of_calls);
    calls += kCallsInARow;
  }
  return (is_complex(type) ? 8.0 : 2.0) * shape.m * shape.n * shape.k * calls / seconds;
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const auto size = [&](std::size_t i) { return std::stoi(arguments.at(i)); };
  std::cout << vclcheck::operations_per_second(vclcheck::scalar_type_named(arguments.at(1)).value(),
                                               {size(2), size(3), size(4)},
                                               std::stod(arguments.at(5)))
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
