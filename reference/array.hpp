#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages.hpp"
#include "protocol/short_float.hpp"
#include "reference/wide.hpp"

namespace vclcheck {

/// The most elements that one dense operand may have; also the most entries of a sparse one.
inline constexpr std::size_t kMaxElements = std::size_t{1} << 27U;
/// The most rows or columns of a sparse operand.
inline constexpr std::size_t kMaxSparseOrder = std::size_t{1} << 24U;

struct Extent {
  std::size_t rows = 0;
  std::size_t cols = 1;
  bool is_matrix = false;

  static Extent vector(std::size_t size) { return {size, 1, false}; }
  static Extent matrix(std::size_t rows, std::size_t cols) { return {rows, cols, true}; }
  [[nodiscard]] std::size_t count() const { return rows * cols; }
  [[nodiscard]] bool within(std::size_t limit) const {
    return rows <= limit && cols <= limit && count() <= limit;
  }
  [[nodiscard]] std::string text() const;
};

/// Values in a case's own type, row by row. Indices count components: two per complex value.
struct Array {
  ScalarType type = ScalarType::F64;
  Extent extent;
  Bytes bytes;

  Array() = default;
  Array(ScalarType element_type, Extent shape)
      : type(element_type), extent(shape), bytes(shape.count() * size_of(element_type)) {}

  [[nodiscard]] std::size_t components() const { return extent.count() * components_in(type); }

  template <typename T>
  [[nodiscard]] T get(std::size_t index) const {
    T value;
    std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
    return value;
  }
  template <typename T>
  void put(std::size_t index, T value) {
    std::memcpy(bytes.data() + index * sizeof(T), &value, sizeof(T));
  }

  [[nodiscard]] Wide operator[](std::size_t index) const {
    // Most time goes to these two, and the compiler does not inline the general way.
    if (type == ScalarType::F32) return get<float>(index);
    if (type == ScalarType::F64) return get<double>(index);
    if (size_of(type) == 1) return short_value(get<std::uint8_t>(index), type);
    if (is_short(type)) return short_value(get<std::uint16_t>(index), type);
    return visit_number(type, [&](auto zero) { return Wide(get<decltype(zero)>(index)); });
  }
  [[nodiscard]] Wide operator()(std::size_t row, std::size_t col) const {
    return (*this)[row * extent.cols + col];
  }
  /// Rounds to the array's type, whose range an integer must lie in.
  void set(std::size_t index, const Wide& value) {
    if (is_short(type)) {
      const std::uint16_t bits = short_bits(static_cast<double>(value), type);
      return size_of(type) == 1 ? put(index, static_cast<std::uint8_t>(bits)) : put(index, bits);
    }
    visit_number(type, [&](auto zero) { put(index, static_cast<decltype(zero)>(value)); });
  }
};

template <typename T>
Array array_of(ScalarType type, Extent extent, const std::vector<T>& components) {
  Array array(type, extent);
  if (is_short(type)) {
    for (std::size_t i = 0; i < components.size(); ++i) array.set(i, components[i]);
    return array;
  }
  visit_number(type, [&](auto zero) {
    for (std::size_t i = 0; i < components.size(); ++i)
      array.put(i, static_cast<decltype(zero)>(components[i]));
  });
  return array;
}

/// An array whose element (i, j) is element `source(i, j)` of `from`, bit for bit.
template <typename Source>
Array gather(const Array& from, Extent extent, Source source) {
  Array array(from.type, extent);
  const std::size_t size = size_of(from.type);
  for (std::size_t i = 0; i < extent.rows; ++i) {
    for (std::size_t j = 0; j < extent.cols; ++j) {
      std::memcpy(&array.bytes[(i * extent.cols + j) * size], &from.bytes[source(i, j) * size],
                  size);
    }
  }
  return array;
}

Array transposed(const Array& matrix);
/// Matrix `index` of `batch` that lie one below the other.
Array matrix_of(const Array& all, std::size_t index, std::size_t batch);
/// Rounded to a type with as many components.
Array in_type(const Array& array, ScalarType type);
Array reshaped(Array array, Extent extent);
WideMatrix widened(const Array& array);
/// Integers beyond the type's range become its nearest value.
Array rounded(const WideMatrix& values, ScalarType type, Extent extent);

bool all_finite(const Array& array);
bool all_zero(const Array& array);
bool all_whole(const Array& array);

/// Where a sparse matrix has entries, in compressed rows with ascending columns.
struct Pattern {
  Extent extent;
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> columns;

  [[nodiscard]] std::size_t row_of(std::size_t entry) const;
};

/// The most that any number of a text shows.
struct Digits {
  int significant = 0;
  int last_place = 0;  ///< The power of ten of the finest digit.
};

/// The sizes of an array's axes before its last two.
using Leading = std::vector<std::size_t>;

/// Their product. It stops growing far beyond every limit, and so cannot wrap around.
std::size_t matrices_in(const Leading& leading);

/// Dense, or sparse with one value per entry of the pattern.
struct Operand {
  Array values;
  std::optional<Pattern> pattern;
  bool vanished = false;  ///< It was generated with values, and rounding made them all zero.
  Leading leading{};      ///< If a file gave a stack. Its matrices lie one below the other.
  std::optional<Digits> digits{};  ///< If it was read from text, which has no type of its own.

  [[nodiscard]] Extent extent() const { return pattern ? pattern->extent : values.extent; }
};

Array densified(const Operand& operand);
Operand sparsified(const Array& matrix);

}  // namespace vclcheck
