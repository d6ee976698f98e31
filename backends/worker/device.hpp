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

/// For `soak`: holds `actual` against `expected` bit for bit, and fills it with kSoakPoison. The
/// handles are a Memory's, or the API's own.
template <typename Handle>
struct BitComparison {
  Handle actual;
  Handle expected;
  Handle findings;      ///< An array of SoakFinding, which start as zeros.
  std::uint32_t index;  ///< Of the one that this comparison fills.
  std::size_t words;    ///< A multiple of 1024.

  template <typename Convert>
  [[nodiscard]] auto with_handles(Convert convert) const {
    return BitComparison<decltype(convert(actual))>{convert(actual), convert(expected),
                                                    convert(findings), index, words};
  }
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
  /// For a buffer of which little is touched. Null if there is no room for it.
  virtual std::unique_ptr<Memory> reserve(std::size_t bytes) {
    return bytes < free_bytes().value_or(0) / 2 ? allocate(bytes, false) : nullptr;
  }
  /// Any thread but the one that opened the device calls this first.
  virtual void attach_thread() {}
  /// Waits for the device, and throws any error that has not shown yet.
  virtual void synchronize() = 0;
  /// Runs on the device, in order with the library's calls. It need not wait.
  virtual void compare(const BitComparison<Memory&>& comparison) = 0;
  /// Of the card's own memory, at this moment. Nothing if the driver does not tell.
  [[nodiscard]] virtual std::optional<std::uint64_t> free_bytes() const { return std::nullopt; }

 private:
  DeviceInfo info_;
};

}  // namespace vclcheck
