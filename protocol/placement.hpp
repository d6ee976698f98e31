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

/// Where an operand's elements lie in its buffer, counted in elements. A vector is a single column.
struct Placement {
  /// Guard elements behind the parent, which catch a write past the end of a full operand.
  static constexpr std::size_t kTail = 256;

  Axis rows;
  Axis cols;
  bool is_matrix = false;
  bool row_major = true;
  View view = View::Full;
  /// A vector whose first element lies last, as the BLAS read one with a negative increment.
  bool backward = false;
  /// The buffer has no tail, and must end where memory that cannot be read begins.
  bool fenced = false;
  std::size_t batch = 1;  ///< So many parents follow each other, `padded_count` apart.
  /// On the device, its lines lie so far apart that the last ones start past element 2^31.
  bool spread = false;

  /// Of one matrix of a batch, as is `padded_count`.
  [[nodiscard]] std::size_t count() const { return rows.size * cols.size; }
  [[nodiscard]] std::size_t padded_count() const { return rows.padded * cols.padded; }
  [[nodiscard]] std::size_t stored_count() const {
    return batch * padded_count() + (fenced ? 0 : kTail);
  }

  [[nodiscard]] std::size_t parent_offset(std::size_t row, std::size_t col) const {
    return row_major ? row * cols.padded + col : row + col * rows.padded;
  }
  [[nodiscard]] std::size_t offset(std::size_t row, std::size_t col) const {
    return parent_offset(rows.position(backward ? rows.size - 1 - row : row), cols.position(col));
  }
  /// The lowest offset, which is where the BLAS want their pointer.
  [[nodiscard]] std::size_t first() const { return parent_offset(rows.start, cols.start); }
  [[nodiscard]] std::size_t row_step() const { return parent_offset(rows.stride, 0); }
  [[nodiscard]] std::size_t col_step() const { return parent_offset(0, cols.stride); }

  /// Of a vector.
  [[nodiscard]] std::ptrdiff_t increment() const {
    return static_cast<std::ptrdiff_t>(rows.stride) * (backward ? -1 : 1);
  }
  /// Of a matrix whose rows, or columns if it is column-major, are contiguous. At least 1.
  [[nodiscard]] std::size_t leading_dimension() const {
    const std::size_t step = row_major ? row_step() : col_step();
    return step > 0 ? step : 1;
  }
};

}  // namespace vclcheck
