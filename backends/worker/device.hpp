#pragma once

#include <cstddef>
#include <memory>

#include "protocol/messages.hpp"

namespace vclcheck {

/// One allocation on a device. Offsets and sizes are in bytes, and every call throws on an error.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  virtual void write(std::size_t offset, std::size_t size, const void* data) = 0;
  virtual void read(std::size_t offset, std::size_t size, void* data) const = 0;
  /// `source` is from the same device.
  virtual void copy(std::size_t offset, std::size_t size, const Memory& source,
                    std::size_t source_offset) = 0;
};

/// The device that a worker serves.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  /// `bytes` may be zero. `fenced` is as in Placement, and only for layout rules that allow it.
  virtual std::unique_ptr<Memory> allocate(std::size_t bytes, bool fenced) = 0;
  /// Waits for the device, and throws any error that has not shown yet.
  virtual void synchronize() = 0;

 private:
  DeviceInfo info_;
};

}  // namespace vclcheck
