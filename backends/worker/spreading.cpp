#include "backends/worker/spreading.hpp"

#include <algorithm>

#include "backends/worker/unsupported.hpp"

namespace vclcheck {
namespace {

/// The last fifth of the lines then lies past 2^31.
constexpr std::size_t kSpreadElements = std::size_t{5} << 29U;

const Axis& lines_of(const Placement& placement) {
  return placement.row_major ? placement.rows : placement.cols;
}

}  // namespace

bool Spreading::applies_to(const Placement& placement) {
  return placement.spread && placement.batch == 1 && placement.count() > 0 &&
         lines_of(placement).size > 1;
}

Spreading::Spreading(const Buffer& operand)
    : sent_(operand.placement),
      element_(size_of(operand.type)),
      lines_(lines_of(sent_).padded),
      // A leading dimension or an increment must itself fit 32 bits.
      pitch_(std::min<std::size_t>(kSpreadElements / (lines_ - 1) | 1U,
                                   INT32_MAX / lines_of(sent_).stride)) {}

Placement Spreading::on_device() const {
  Placement far_apart = sent_;
  if (sent_.is_matrix) {
    (sent_.row_major ? far_apart.cols : far_apart.rows).padded = pitch_;
  } else {
    const Axis& rows = sent_.rows;
    far_apart.rows = {rows.size, rows.start * pitch_, rows.stride * pitch_, rows.parent * pitch_,
                      rows.padded * pitch_};
  }
  return far_apart;
}

template <typename Move>
void Spreading::for_each_line(Move move) const {
  const std::size_t length = sent_.padded_count() / lines_;
  const std::size_t tail = sent_.stored_count() - sent_.padded_count();
  for (std::size_t line = 0; line < lines_; ++line) {
    move(line * pitch_ * element_, line * length * element_,
         (length + (line + 1 == lines_ ? tail : 0)) * element_);
  }
}

std::unique_ptr<Memory> Spreading::upload(const Bytes& bytes, Device& device) const {
  std::unique_ptr<Memory> memory = device.reserve((lines_ - 1) * pitch_ * element_ + bytes.size());
  if (!memory)
    throw Unsupported("the device has no room for operands that reach past 2^31 elements");
  for_each_line([&](std::size_t on_device, std::size_t in_buffer, std::size_t length) {
    memory->write(on_device, length, &bytes[in_buffer]);
  });
  return memory;
}

void Spreading::download(const Memory& memory, Bytes& bytes) const {
  bytes.assign(sent_.stored_count() * element_, std::byte{0xFF});
  for_each_line([&](std::size_t on_device, std::size_t in_buffer, std::size_t length) {
    memory.read(on_device, length, &bytes[in_buffer]);
  });
}

}  // namespace vclcheck
