#include "backends/worker/adapter.hpp"

#include "backends/apis/cuda/devices.hpp"
#include "backends/apis/cuda/heap.hpp"
#include "backends/libraries/column_major/memory.hpp"
#include "backends/libraries/cublas/runtime.hpp"

namespace vclcheck {

Library adapter::load(const std::vector<std::string>& settings) {
  if (settings.size() > 1)
    throw std::invalid_argument("cublas takes one math mode: default, pedantic or tf32");
  const std::string setting = settings.empty() ? "" : settings.front();
  Library library{"cublas", setting, cublas::load_libraries(setting.empty() ? "default" : setting)};
  library.habits.accumulates_in_f32 = true;
  library.habits.accumulator_truncates = true;
  library.habits.transposes_by_scaling = true;
  // Those of Ada and Hopper. Without fast accumulation, cuBLASLt goes on in float after each tile.
  library.habits.fp8_accumulator_bits = 14;
  library.habits.fp8_accumulator_terms = 128;
  return library;
}

Inventory adapter::discover() {
  return cuda::discover();
}

std::unique_ptr<Device> adapter::open(const std::string& id) {
  std::unique_ptr<Device> device = cuda::open_with_heap(id);
  cublas::Runtime<cublasHandle_t>::handle();  // A cuBLAS that cannot start fails here, and once.
  return device;
}

std::optional<std::string> adapter::limit_behind(const std::exception& /*error*/,
                                                 ScalarType /*type*/) {
  return std::nullopt;
}

std::byte* column_major::address_of(const Memory& memory) {
  return cuda::address_of(memory);
}

// These use the default stream, as the libraries do.
void column_major::copy_runs(Runs from, Runs to, std::size_t length, std::size_t count) {
  // A pitch has a limit that a whole batch may pass.
  if (count == 1)
    return cuda::check(cudaMemcpy(to.start, from.start, length, cudaMemcpyDeviceToDevice));
  cuda::check(cudaMemcpy2D(to.start, to.pitch, from.start, from.pitch, length, count,
                           cudaMemcpyDeviceToDevice));
}

void column_major::zero_runs(Runs runs, std::size_t length, std::size_t count) {
  cuda::check(cudaMemset2D(runs.start, runs.pitch, 0, length, count));
}

}  // namespace vclcheck
