#include "reference/array.hpp"

#include <algorithm>
#include <atomic>

#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

template <typename Predicate>
bool all_components(const Array& array, Predicate holds) {
  if (is_integer(array.type)) return true;
  if (is_short(array.type)) return all_components(in_type(array, ScalarType::F32), holds);
  std::atomic<bool> all{true};
  visit_real(array.type, [&](auto zero) {
    fast::parallel_ranges(array.components(), 1U << 20U, [&](std::size_t begin, std::size_t end) {
      while (begin < end && holds(array.get<decltype(zero)>(begin))) ++begin;
      if (begin < end) all = false;
    });
  });
  return all;
}

}  // namespace

std::string Extent::text() const {
  return is_matrix ? std::to_string(rows) + "x" + std::to_string(cols)
                   : "of length " + std::to_string(rows);
}

std::size_t matrices_in(const Leading& leading) {
  std::size_t count = 1;
  for (const std::size_t size : leading) count = std::min(count, 2 * kMaxElements) * size;
  return std::min(count, 2 * kMaxElements);
}

std::size_t Pattern::row_of(std::size_t entry) const {
  return static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), entry) -
                                  starts.begin()) -
         1;
}

Array transposed(const Array& matrix) {
  const std::size_t cols = matrix.extent.cols;
  return gather(matrix, Extent::matrix(cols, matrix.extent.rows),
                [cols](std::size_t i, std::size_t j) { return j * cols + i; });
}

Array matrix_of(const Array& all, std::size_t index, std::size_t batch) {
  Array one(all.type, Extent::matrix(all.extent.rows / batch, all.extent.cols));
  std::copy_n(all.bytes.data() + index * one.bytes.size(), one.bytes.size(), one.bytes.data());
  return one;
}

Array in_type(const Array& array, ScalarType type) {
  Array result(type, array.extent);
  for (std::size_t i = 0; i < array.components(); ++i) result.set(i, array[i]);
  return result;
}

Array reshaped(Array array, Extent extent) {
  array.extent = extent;
  return array;
}

WideMatrix widened(const Array& array) {
  WideMatrix values(array.extent.rows, array.extent.cols * components_in(array.type));
  for (std::size_t i = 0; i < array.components(); ++i) values.data()[i] = array[i];
  return values;
}

Array rounded(const WideMatrix& values, ScalarType type, Extent extent) {
  Array array(type, extent);
  const Format format = format_of(type);
  for (std::size_t i = 0; i < array.components(); ++i) {
    const Wide& value = values.data()[i];
    array.set(i, is_integer(type) ? std::clamp(value, format.lowest, format.highest) : value);
  }
  return array;
}

bool all_finite(const Array& array) {
  return all_components(array, [](auto value) { return std::isfinite(value); });
}

bool all_zero(const Array& array) {
  for (std::size_t i = 0; i < array.components(); ++i) {
    if (array[i] != 0) return false;
  }
  return true;
}

bool all_whole(const Array& array) {
  return all_components(array, [](auto value) { return value - std::trunc(value) == 0; });
}

Array densified(const Operand& operand) {
  if (!operand.pattern) return operand.values;
  const Pattern& pattern = *operand.pattern;
  Array dense(operand.values.type, pattern.extent);
  const std::size_t size = size_of(dense.type);
  for (std::size_t row = 0; row < pattern.extent.rows; ++row) {
    for (std::size_t e = pattern.starts[row]; e < pattern.starts[row + 1]; ++e) {
      std::memcpy(&dense.bytes[(row * pattern.extent.cols + pattern.columns[e]) * size],
                  &operand.values.bytes[e * size], size);
    }
  }
  return dense;
}

Operand sparsified(const Array& matrix) {
  Pattern pattern{matrix.extent, {0}, {}};
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < matrix.extent.rows; ++row) {
    for (std::size_t col = 0; col < matrix.extent.cols; ++col) {
      if (matrix(row, col) == 0) continue;
      kept.push_back(row * matrix.extent.cols + col);
      pattern.columns.push_back(static_cast<std::uint32_t>(col));
    }
    pattern.starts.push_back(static_cast<std::uint32_t>(kept.size()));
  }
  return {gather(matrix, Extent::vector(kept.size()), [&](auto e, auto) { return kept[e]; }),
          std::move(pattern)};
}

}  // namespace vclcheck
