#include "backends/apis/cuda/heap.hpp"

#include <algorithm>

#include "backends/apis/cuda/compare.hpp"
#include "backends/apis/cuda/devices.hpp"

namespace vclcheck::cuda {
namespace {

class HeapMemory final : public Memory {
 public:
  explicit HeapMemory(std::size_t bytes) {
    const cudaError_t status = cudaMalloc(&start_, std::max<std::size_t>(bytes, 1));
    // The runtime remembers the error, and would blame the next case for it.
    if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
    check(status);
  }
  ~HeapMemory() override { cudaFree(start_); }

  [[nodiscard]] std::byte* address() const { return static_cast<std::byte*>(start_); }
  void write(std::size_t offset, std::size_t size, const void* data) override {
    check(cudaMemcpy(address() + offset, data, size, cudaMemcpyHostToDevice));
  }
  void read(std::size_t offset, std::size_t size, void* data) const override {
    check(cudaMemcpy(data, address() + offset, size, cudaMemcpyDeviceToHost));
  }
  void copy(std::size_t offset, std::size_t size, const Memory& source,
            std::size_t source_offset) override {
    check(cudaMemcpy(address() + offset, address_of(source) + source_offset, size,
                     cudaMemcpyDeviceToDevice));
  }

 private:
  void* start_ = nullptr;
};

class HeapDevice final : public Device {
 public:
  explicit HeapDevice(DeviceInfo info) : Device(std::move(info)) {
    check(cudaGetDevice(&ordinal_));
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes, bool /*fenced*/) override {
    return std::make_unique<HeapMemory>(bytes);
  }
  void attach_thread() override { check(cudaSetDevice(ordinal_)); }
  void synchronize() override { cuda::synchronize(); }
  void compare(const BitComparison<Memory&>& comparison) override {
    cuda::compare(comparison.with_handles(address_of));
  }
  [[nodiscard]] std::optional<std::uint64_t> free_bytes() const override {
    return cuda::free_bytes(info());
  }

 private:
  int ordinal_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_with_heap(const std::string& id) {
  return std::make_unique<HeapDevice>(select(id));
}

std::byte* address_of(const Memory& memory) {
  return dynamic_cast<const HeapMemory&>(memory).address();
}

}  // namespace vclcheck::cuda
