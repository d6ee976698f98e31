#pragma once

#include <cstddef>
#include <cstdint>

namespace vclcheck {

/// `Corner` is a range that starts at the parent's first element.
enum class View : std::uint8_t { Full, Range, Slice, Corner };

/// One dimension of an operand inside its parent.
struct Axis {
  std::size_t size = 1;
  std::size_t start = 0;
  std::size_t stride = 1;
  std::size_t parent = 1;  ///< The parent's size.
  std::size_t padded = 1;  ///< The parent's size in memory.

  [[nodiscard]] std::size_t position(std::size_t index) const { return start + index * stride; }
};

/// Where an operand's elements lie in its buffer. A vector is a single column.
struct Placement {
  /// Guard elements behind the parent, which catch a write past the end of a full operand.
  static constexpr std::size_t kTail = 256;

  Axis rows;
  Axis cols;
  bool is_matrix = false;
  bool row_major = true;
  View view = View::Full;

  [[nodiscard]] std::size_t count() const { return rows.size * cols.size; }
  [[nodiscard]] std::size_t padded_count() const { return rows.padded * cols.padded; }
  [[nodiscard]] std::size_t stored_count() const { return padded_count() + kTail; }

  [[nodiscard]] std::size_t parent_offset(std::size_t row, std::size_t col) const {
    return row_major ? row * cols.padded + col : row + col * rows.padded;
  }
  [[nodiscard]] std::size_t offset(std::size_t row, std::size_t col) const {
    return parent_offset(rows.position(row), cols.position(col));
  }
  [[nodiscard]] std::size_t row_step() const { return offset(1, 0) - offset(0, 0); }
  [[nodiscard]] std::size_t col_step() const { return offset(0, 1) - offset(0, 0); }
};

}  // namespace vclcheck
