#include "backends/apis/host/heap.hpp"

#include <cerrno>
#include <cstring>
#include <functional>
#include <new>
#include <system_error>

#include "backends/apis/host/compare.hpp"
#include "backends/apis/host/devices.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::host {
namespace {

using Block = std::shared_ptr<std::byte>;

// Libraries choose kernels by alignment, so it must be the same in every run.
Block aligned_block(std::size_t bytes) {
  static constexpr std::align_val_t kCacheLine{64};
  return {static_cast<std::byte*>(::operator new(bytes, kCacheLine)),
          [](std::byte* start) { ::operator delete(start, kCacheLine); }};
}

class HeapMemory final : public Memory {
 public:
  explicit HeapMemory(Block block) : block_(std::move(block)) {}

  [[nodiscard]] std::byte* address() const { return block_.get(); }
  void write(std::size_t offset, std::size_t size, const void* data) override {
    std::memcpy(address() + offset, data, size);
  }
  void read(std::size_t offset, std::size_t size, void* data) const override {
    std::memcpy(data, address() + offset, size);
  }
  void copy(std::size_t offset, std::size_t size, const Memory& source,
            std::size_t source_offset) override {
    source.read(source_offset, size, address() + offset);
  }

 private:
  Block block_;
};

class HeapDevice final : public Device {
 public:
  using Device::Device;

  std::unique_ptr<Memory> allocate(std::size_t bytes, bool fenced) override {
    // A read past the last column lands a leading dimension away, so one page is too thin a fence.
    return std::make_unique<HeapMemory>(fenced ? os::fenced_block(bytes) : aligned_block(bytes));
  }
  std::unique_ptr<Memory> reserve(std::size_t bytes) override {
    Block block = os::untouched_block(bytes);
    return block ? std::make_unique<HeapMemory>(std::move(block)) : nullptr;
  }
  void synchronize() override {}  // A call on the host has finished when it returns.
  void compare(const BitComparison<Memory&>& comparison) override {
    host::compare(comparison.with_handles(address_of));
  }
};

}  // namespace

std::unique_ptr<Device> open_with_heap(const std::string& id) {
  return std::make_unique<HeapDevice>(select(id));
}

std::byte* address_of(const Memory& memory) {
  return dynamic_cast<const HeapMemory&>(memory).address();
}

}  // namespace vclcheck::host
