// bench_cublas N BATCH prints the seconds of a copy on the device, and of cuBLAS's matinvBatched.

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

#include "benchmarks/timing.hpp"

namespace {

template <typename Status>
void check(Status status) {
  if (status != Status{})
    throw std::runtime_error("CUDA or cuBLAS gave status " + std::to_string(status));
}

template <typename T>
std::shared_ptr<T> uploaded(const std::vector<T>& values) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  std::shared_ptr<T> owner(static_cast<T*>(memory), cudaFree);
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return owner;
}

void measure(std::size_t n, std::size_t batch) {
  const std::vector<double> values = vclcheck::definite_batch(n, batch);
  const auto from = uploaded(values);
  const auto to = uploaded(values);
  const auto pointers_into = [&](double* matrices) {
    std::vector<double*> pointers(batch);
    for (std::size_t b = 0; b < batch; ++b) pointers[b] = matrices + b * n * n;
    return uploaded(pointers);
  };
  const auto sources = pointers_into(from.get());
  const auto targets = pointers_into(to.get());
  const auto flags = uploaded(std::vector<int>(batch));
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  const std::shared_ptr<cublasContext> owner(handle, cublasDestroy);

  const auto print_time_of = [](auto launch) {
    const auto wait = [] { check(cudaDeviceSynchronize()); };
    std::cout << vclcheck::median_seconds(wait, [&] {
      check(launch());
      wait();
    }) << '\n';
  };
  const auto order = static_cast<int>(n);
  print_time_of([&] {
    return cudaMemcpy(to.get(), from.get(), values.size() * sizeof(double),
                      cudaMemcpyDeviceToDevice);
  });
  print_time_of([&] {
    return cublasDmatinvBatched(handle, order, sources.get(), order, targets.get(), order,
                                flags.get(), static_cast<int>(batch));
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  measure(std::stoul(arguments.at(1)), std::stoul(arguments.at(2)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
