#pragma once

#include "backends/libraries/viennacl/operands.hpp"
#include "launch.hpp"
#include "protocol/ops/formula.hpp"

namespace vclcheck::ops::formula {

using contract::Formula;
using Function = Formula::Function;

inline std::uint32_t u32(std::size_t value) {
  return static_cast<std::uint32_t>(value);
}

/// No more work-items than there is work for.
inline Grid grid_for(std::size_t count) {
  return {std::min(count, kStridingGrid.items), kStridingGrid.group_size};
}

/// Where the elements of a matrix lie in some memory.
struct Strides {
  std::size_t first;
  std::size_t row;
  std::size_t col;
};

template <typename T>
void move(const Handle& from, Strides source, const Handle& to, Strides target, std::size_t rows,
          std::size_t cols) {
  VCLCHECK_LAUNCH(formula, move_elements, T, 0, grid_for(rows * cols), DevicePointer<T>{from},
                  u32(source.first), u32(source.row), u32(source.col), DevicePointer<T>{to},
                  u32(target.first), u32(target.row), u32(target.col), u32(rows), u32(cols));
}

/// A matrix on the device, row by row and with no padding. Its copies share the memory.
template <typename T>
class Intermediate {
 public:
  Intermediate(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols) {
    viennacl::backend::memory_create(*memory_, count() * sizeof(T), viennacl::context());
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t count() const { return rows_ * cols_; }
  [[nodiscard]] Handle& memory() const { return *memory_; }
  [[nodiscard]] DevicePointer<T> pointer() const { return {*memory_}; }
  [[nodiscard]] Strides strides() const { return {0, rows_ > 1 ? cols_ : 0, cols_ > 1 ? 1U : 0U}; }

  /// All elements in one list.
  [[nodiscard]] viennacl::vector_base<T> vector() const {
    return viennacl::vector_base<T>(*memory_, count(), 0, 1);
  }
  [[nodiscard]] viennacl::matrix_base<T> matrix() const {
    return viennacl::matrix_base<T>(*memory_, rows_, 0, 1, rows_, cols_, 0, 1, cols_, true);
  }
  /// ViennaCL's products of matrices rely on its padding.
  [[nodiscard]] std::unique_ptr<viennacl::matrix_base<T>> padded() const {
    auto copy = std::make_unique<viennacl::matrix_base<T>>(rows_, cols_, true, viennacl::context());
    *copy = matrix();
    return copy;
  }

  [[nodiscard]] Intermediate reshaped(std::size_t rows, std::size_t cols) const {
    Intermediate other = *this;
    other.rows_ = rows;
    other.cols_ = cols;
    return other;
  }
  /// In memory of its own. One row or column is repeated.
  [[nodiscard]] Intermediate copied(std::size_t rows, std::size_t cols) const {
    Intermediate copy(rows, cols);
    move<T>(*memory_, strides(), copy.memory(), copy.strides(), rows, cols);
    return copy;
  }
  [[nodiscard]] Intermediate spread(std::size_t rows, std::size_t cols) const {
    return rows * cols == count() ? *this : copied(rows, cols);
  }

 private:
  std::size_t rows_;
  std::size_t cols_;
  std::shared_ptr<Handle> memory_ = std::make_shared<Handle>();
};

}  // namespace vclcheck::ops::formula
