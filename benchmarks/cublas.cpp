// bench_cublas N BATCH prints the seconds of a copy on the device, and of cuBLAS's matinvBatched.

#include <iostream>

#include "benchmarks/cuda.hpp"
#include "benchmarks/timing.hpp"

namespace {

using vclcheck::check, vclcheck::uploaded;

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
  const auto handle = vclcheck::cublas_handle();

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
    return cublasDmatinvBatched(handle.get(), order, sources.get(), order, targets.get(), order,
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
