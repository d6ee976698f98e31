#pragma once

#include "reference/array.hpp"

/// Complex algebra as real algebra of twice the size.
namespace vclcheck {

struct WideScalar {
  Wide re = 0;
  Wide im = 0;

  static WideScalar of(const Scalar& value) { return {value.real(), value.imag()}; }
  /// Element `index` of a real or a complex array.
  static WideScalar at(const Array& array, std::size_t index) {
    return is_complex(array.type) ? WideScalar{array[2 * index], array[2 * index + 1]}
                                  : WideScalar{array[index]};
  }
  WideScalar operator*(const WideScalar& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  [[nodiscard]] WideScalar conjugate() const { return {re, -im}; }
};

/// Rounds to the array's type, which drops the imaginary part if it is real.
void set_element(Array& array, std::size_t index, const WideScalar& value);

/// A real array stays as it is, here and below.
Array conjugated(Array array);

/// The same bytes as a real matrix with twice the columns.
Array interleaved(Array array);

/// Each value becomes the block [re -im; im re], which acts on a column (re, im) as it does.
Array acting_on_columns(const Array& array);
/// Each value becomes the block [re im; -im re], which acts on an interleaved row as it does.
Array acting_on_rows(const Array& array);
/// Each value becomes the column (re, im).
Array as_columns(const Array& array);

}  // namespace vclcheck
