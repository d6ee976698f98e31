#pragma once

#include "backends/libraries/column_major/operands.hpp"

/// Moves values around a library's calls, and computes nothing.
namespace vclcheck::column_major {

inline Runs columns_of(const Matrix& matrix) {
  return {matrix.data, matrix.bytes(matrix.ld)};
}

/// The two have the same sizes.
inline void copy(const Matrix& from, const Matrix& to) {
  if (from.empty()) return;
  const std::size_t length = from.bytes(from.rows);
  const auto evenly_spaced = [](const Matrix& m) { return m.stride == m.ld * m.cols; };
  if (evenly_spaced(from) && evenly_spaced(to)) {
    const std::size_t count = from.cols * from.batch;
    if (from.ld != from.rows || to.ld != to.rows)
      return copy_runs(columns_of(from), columns_of(to), length, count);
    return copy_runs({from.data, length * count}, {to.data, length * count}, length * count, 1);
  }
  for (Index i = 0; i < from.batch; ++i)
    copy_runs(columns_of(from[i]), columns_of(to[i]), length, from.cols);
}

inline void zero(const Matrix& matrix) {
  for (Index i = 0; !matrix.empty() && i < matrix.batch; ++i)
    zero_runs(columns_of(matrix[i]), matrix.bytes(matrix.rows), matrix.cols);
}

/// Packed matrices in memory of their own, with no particular values.
class Scratch {
 public:
  Scratch(const Job& job, ScalarType type, Index rows, Index cols = 1, Index batch = 1)
      : matrix_{nullptr, type, rows, cols, std::max<Index>(rows, 1), false, batch, rows * cols},
        memory_(job.device().allocate(matrix_.bytes(rows * cols * batch), false)) {
    matrix_.data = address_of(*memory_);
  }
  /// A copy, for a routine that overwrites an operand which must not change.
  Scratch(const Job& job, const Matrix& original)
      : Scratch(job, original.type, original.rows, original.cols, original.batch) {
    copy(original, matrix_);
  }

  [[nodiscard]] const Matrix& matrix() const { return matrix_; }
  [[nodiscard]] std::byte* data() const { return matrix_.data; }
  [[nodiscard]] Memory& memory() const { return *memory_; }

  /// All elements, as the C++ type of their size.
  template <typename T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(static_cast<std::size_t>(matrix_.stride * matrix_.batch));
    if (!values.empty()) memory_->read(0, values.size() * sizeof(T), values.data());
    return values;
  }

 private:
  Matrix matrix_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace vclcheck::column_major
