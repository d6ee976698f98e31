#pragma once

#include <boost/core/noinit_adaptor.hpp>
#include <vector>

#include "reference/fast/parallel.hpp"
#include "reference/fast/tiles.hpp"

/// Blocked, threaded matrix products in working precision and in about twice that.
namespace vclcheck::fast {

/// Part of a row-major matrix that somebody else owns.
template <typename T>
struct Block {
  T* data;
  std::size_t rows;
  std::size_t cols;
  std::size_t stride;

  T& operator()(std::size_t i, std::size_t j) const { return data[i * stride + j]; }
  [[nodiscard]] Block part(std::size_t top, std::size_t left, std::size_t height,
                           std::size_t width) const {
    return {data + top * stride + left, height, width, stride};
  }
};

template <typename T>
struct Matrix {
  std::size_t rows;
  std::size_t cols;
  std::vector<T, boost::noinit_adaptor<std::allocator<T>>> values;

  /// Element i, counted row by row, is `value(i)`. Fresh memory is slow, so all cores touch it.
  template <typename Value>
  Matrix(std::size_t height, std::size_t width, Value value)
      : rows(height), cols(width), values(height * width) {
    parallel_ranges(values.size(), 1U << 19U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) values[i] = static_cast<T>(value(i));
    });
  }
  Matrix(std::size_t height, std::size_t width)
      : Matrix(height, width, [](std::size_t) { return 0; }) {}
  Matrix(const Matrix& other)
      : Matrix(other.rows, other.cols, [&](std::size_t i) { return other.values[i]; }) {}
  Matrix(Matrix&&) noexcept = default;
  Matrix& operator=(const Matrix& other) { return *this = Matrix(other); }
  Matrix& operator=(Matrix&&) noexcept = default;
  ~Matrix() = default;

  T& operator()(std::size_t i, std::size_t j) { return values[i * cols + j]; }
  T operator()(std::size_t i, std::size_t j) const { return values[i * cols + j]; }
  Block<T> block() { return {values.data(), rows, cols, cols}; }
};

/// What this processor can run, the fastest first.
const std::vector<Tiles>& available_tiles();

enum class Terms { Added, Subtracted, Absolute };

/// c += a b, c -= a b or c += |a| |b|. Defined for float and double.
template <typename T>
void multiply_into(Block<T> a, Block<T> b, Block<T> c, Terms terms,
                   const Tiles& tiles = available_tiles().front());

/// a b = high + low, up to about k^2 u^2 `magnitude` in each element, unless terms underflow.
struct TwofoldProduct {
  Matrix<double> high;
  Matrix<double> low;
  Matrix<double> magnitude;  ///< |a| |b|
};

TwofoldProduct multiply_twofold(Block<double> a, Block<double> b,
                                const Tiles& tiles = available_tiles().front());

}  // namespace vclcheck::fast
