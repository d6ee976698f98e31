#pragma once

#include "backends/libraries/column_major/flags.hpp"
#include "backends/libraries/column_major/operands.hpp"

/// Mirror images of matrices in the host's memory.
namespace vclcheck::column_major {

inline void copy_element(const std::byte* from, std::byte* to, ScalarType type, bool conjugated) {
  const std::size_t size = size_of(type);
  std::memcpy(to, from, size);
  // The last byte of a complex value holds the sign of its imaginary part.
  if (conjugated && is_complex(type)) to[size - 1] ^= std::byte{0x80};
}

/// Fills the other half of a square matrix.
inline void mirror_half(const Matrix& a, Uplo filled, bool conjugated) {
  for (Index col = 0; col < a.cols; ++col) {
    for (Index row = col + 1; row < a.rows; ++row) {
      std::byte* const lower = a.at(row, col);
      std::byte* const upper = a.at(col, row);
      filled == Uplo::Lower ? copy_element(lower, upper, a.type, conjugated)
                            : copy_element(upper, lower, a.type, conjugated);
    }
  }
}

inline void copy_adjoint(const Matrix& from, const Matrix& to) {
  for (Index col = 0; col < from.cols; ++col) {
    for (Index row = 0; row < from.rows; ++row)
      copy_element(from.at(row, col), to.at(col, row), from.type, true);
  }
}

}  // namespace vclcheck::column_major
