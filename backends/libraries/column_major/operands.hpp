#pragma once

#include <algorithm>
#include <cstdint>

#include "backends/libraries/column_major/memory.hpp"
#include "backends/libraries/column_major/number.hpp"
#include "backends/worker/job.hpp"

namespace vclcheck::column_major {

using Index = std::int64_t;

struct Vector {
  std::byte* data;  ///< The lowest address, also with a negative increment.
  Index size;
  Index increment;
};

/// A batch of matrices as the library sees it: a row-major operand is its own transpose.
struct Matrix {
  std::byte* data;
  ScalarType type;
  Index rows;
  Index cols;
  Index ld;
  bool transposed = false;
  Index batch = 1;
  Index stride = 0;  ///< From one matrix to the next, in elements.

  [[nodiscard]] bool empty() const { return rows == 0 || cols == 0 || batch == 0; }
  [[nodiscard]] std::size_t bytes(Index elements) const {
    return static_cast<std::size_t>(elements) * size_of(type);
  }
  [[nodiscard]] std::byte* at(Index row, Index col) const { return data + bytes(row + col * ld); }
  /// One matrix of the batch.
  [[nodiscard]] Matrix operator[](Index i) const {
    return {data + bytes(i * stride), type, rows, cols, ld, transposed};
  }
  /// Of the first matrix, as a row.
  [[nodiscard]] Matrix diagonal() const { return {data, type, 1, std::min(rows, cols), ld + 1}; }
};

inline std::byte* first_element(const Job& job, const std::string& role) {
  return address_of(job.memory(role)) +
         job.placement(role).first() * size_of(job.buffer(role).type);
}

inline Vector vector_of(const Job& job, const std::string& role) {
  const Placement& place = job.placement(role);
  return {first_element(job, role), static_cast<Index>(place.rows.size), place.increment()};
}

/// For a result that a routine takes without an increment.
inline std::byte* array_of(const Job& job, const std::string& role) {
  const Vector vector = vector_of(job, role);
  if (vector.increment != 1) throw std::logic_error(role + " is not contiguous");
  return vector.data;
}

/// A forward vector is a row, whose leading dimension is its increment.
inline Matrix matrix_of(const Job& job, const std::string& role) {
  const Placement& place = job.placement(role);
  if (place.backward || (place.row_major ? place.cols : place.rows).stride != 1)
    throw std::logic_error(role + " has no leading dimension");
  return {first_element(job, role),
          job.buffer(role).type,
          static_cast<Index>((place.row_major ? place.cols : place.rows).size),
          static_cast<Index>((place.row_major ? place.rows : place.cols).size),
          static_cast<Index>(place.leading_dimension()),
          place.row_major,
          static_cast<Index>(place.batch),
          static_cast<Index>(place.padded_count())};
}

/// Puts a result that the library returned on the host into an operand of length 1.
inline void store(Job& job, const std::string& role, const Number& number) {
  job.memory(role).write(job.placement(role).first() * number.size(), number.size(), number.data());
}

}  // namespace vclcheck::column_major
