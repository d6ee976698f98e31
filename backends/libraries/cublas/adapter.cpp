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
  library.habits.finds_first_of_ties = true;
  // Those of Ada and Hopper. Without fast accumulation, cuBLASLt goes on in float after each tile.
  library.habits.fp8_accumulator_bits = 14;
  library.habits.fp8_accumulator_terms = 128;
  library.takes_callers = true;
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

namespace {

/// The calls for two dimensions take no larger pitch, so other runs go one by one.
bool suits_one_call(const column_major::Runs& runs, std::size_t count) {
  return count > 1 && runs.pitch <= INT32_MAX;
}

}  // namespace

// These use the default stream, as the libraries do.
void column_major::copy_runs(Runs from, Runs to, std::size_t length, std::size_t count) {
  if (suits_one_call(from, count) && suits_one_call(to, count)) {
    return cuda::check(cudaMemcpy2D(to.start, to.pitch, from.start, from.pitch, length, count,
                                    cudaMemcpyDeviceToDevice));
  }
  for (std::size_t i = 0; i < count; ++i) {
    cuda::check(cudaMemcpy(to.start + i * to.pitch, from.start + i * from.pitch, length,
                           cudaMemcpyDeviceToDevice));
  }
}

void column_major::zero_runs(Runs runs, std::size_t length, std::size_t count) {
  if (suits_one_call(runs, count))
    return cuda::check(cudaMemset2D(runs.start, runs.pitch, 0, length, count));
  for (std::size_t i = 0; i < count; ++i)
    cuda::check(cudaMemset(runs.start + i * runs.pitch, 0, length));
}

}  // namespace vclcheck
