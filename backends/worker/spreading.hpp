#pragma once

#include "backends/worker/device.hpp"

namespace vclcheck {

/// An operand whose rows or columns, or whose elements if it is a vector, lie so far apart on the
/// device that an offset of 32 bits overflows. Nothing between them is touched or sent.
class Spreading {
 public:
  explicit Spreading(const Buffer& operand);

  [[nodiscard]] static bool applies_to(const Placement& placement);

  [[nodiscard]] const Placement& as_sent() const { return sent_; }
  [[nodiscard]] Placement on_device() const;
  /// Throws Unsupported if the device has no room.
  [[nodiscard]] std::unique_ptr<Memory> upload(const Bytes& bytes, Device& device) const;
  void download(const Memory& memory, Bytes& bytes) const;

 private:
  /// Calls `move` with the offsets on the device and in the buffer, and the length, in bytes.
  template <typename Move>
  void for_each_line(Move move) const;

  Placement sent_;
  std::size_t element_;
  std::size_t lines_;
  std::size_t pitch_;  ///< In elements.
};

}  // namespace vclcheck
