#include "reference/fast/multiply.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "reference/fast/parallel.hpp"

namespace vclcheck::fast {
namespace {

// One task's panels stay in the second-level cache. The sizes are multiples of every tile's.
constexpr std::size_t kTaskRows = 192;
constexpr std::size_t kTaskCols = 512;
constexpr std::size_t kDepth = 256;
constexpr std::size_t kLargestTile = std::size_t{12} * 32;

// Panels hold `width` lines, interleaved by depth. Both functions read
// along rows: with a power of two as the stride, a column falls into one set of the cache.

template <typename T>
const T* pack_rows(std::vector<T>& store, Block<T> a, std::size_t width, Terms terms) {
  const std::size_t padded = (a.rows + width - 1) / width * width;
  store.resize(std::max(store.size(), padded * a.cols));
  const T sign = terms == Terms::Subtracted ? -1 : 1;
  // Every tile's height is a multiple of three. Spare rows repeat the last; their sums are dropped.
  for (std::size_t i = 0; i < padded; i += 3) {
    T* out = &store[i / width * width * a.cols + i % width];
    const auto row = [&](std::size_t offset) { return &a(std::min(i + offset, a.rows - 1), 0); };
    const std::array<const T*, 3> rows{row(0), row(1), row(2)};
    for (std::size_t k = 0; k < a.cols; ++k, out += width) {
      for (std::size_t r = 0; r < 3; ++r)
        out[r] = terms == Terms::Absolute ? std::abs(rows[r][k]) : sign * rows[r][k];
    }
  }
  return store.data();
}

template <typename T>
const T* pack_columns(std::vector<T>& store, Block<T> b, std::size_t width, Terms terms) {
  constexpr std::size_t kRun = 8;  // Rows at a time, so that whole cache lines are written.
  const std::size_t padded = (b.cols + width - 1) / width * width;
  store.resize(std::max(store.size(), padded * b.rows));
  if (padded > b.cols) std::fill_n(&store[(padded - width) * b.rows], width * b.rows, T{0});
  for (std::size_t top = 0; top < b.rows; top += kRun) {
    for (std::size_t left = 0; left < b.cols; left += width) {
      const std::size_t used = std::min(width, b.cols - left);
      for (std::size_t k = top; k < std::min(top + kRun, b.rows); ++k) {
        T* out = &store[left * b.rows + k * width];
        std::size_t j = 0;
        for (; j + 4 <= used; j += 4) std::memcpy(out + j, &b(k, left + j), 4 * sizeof(T));
        for (; j < used; ++j) out[j] = b(k, left + j);
      }
    }
  }
  for (std::size_t i = 0; terms == Terms::Absolute && i < padded * b.rows; ++i)
    store[i] = std::abs(store[i]);
  return store.data();
}

template <typename T>
void copy_block(Block<T> from, Block<T> to) {
  for (std::size_t i = 0; i < from.rows; ++i) std::copy_n(&from(i, 0), from.cols, &to(i, 0));
}

template <typename T>
void add_partial_tile(const Tile<T>& tile, std::size_t depth, const T* a, const T* b, Block<T> high,
                      Block<T> low) {
  std::array<std::array<T, kLargestTile>, 2> spare{};
  const Block<T> spare_high{spare[0].data(), high.rows, high.cols, tile.cols};
  const Block<T> spare_low{spare[1].data(), high.rows, high.cols, tile.cols};
  copy_block(high, spare_high);
  copy_block(low, spare_low);
  tile.add(depth, a, b, spare_high.data, spare_low.data, tile.cols);
  copy_block(spare_low, low);
  copy_block(spare_high, high);
}

template <typename T>
void run_task(const Tile<T>& tile, Block<T> a, Block<T> b, Block<T> high, Block<T> low,
              Terms terms) {
  thread_local std::vector<T> a_store;
  thread_local std::vector<T> b_store;
  for (std::size_t first = 0; first < a.cols; first += kDepth) {
    const std::size_t depth = std::min(kDepth, a.cols - first);
    const T* a_panels = pack_rows(a_store, a.part(0, first, a.rows, depth), tile.rows, terms);
    const T* b_panels = pack_columns(b_store, b.part(first, 0, depth, b.cols), tile.cols, terms);
    for (std::size_t i = 0; i < a.rows; i += tile.rows) {
      for (std::size_t j = 0; j < b.cols; j += tile.cols) {
        const std::size_t rows = std::min(tile.rows, a.rows - i);
        const std::size_t cols = std::min(tile.cols, b.cols - j);
        if (rows == tile.rows && cols == tile.cols) {
          tile.add(depth, a_panels + i * depth, b_panels + j * depth, &high(i, j), &low(i, j),
                   high.stride);
        } else {
          add_partial_tile(tile, depth, a_panels + i * depth, b_panels + j * depth,
                           high.part(i, j, rows, cols), low.part(i, j, rows, cols));
        }
      }
    }
  }
}

/// A plain tile leaves `low` alone, so `high` may stand in for it.
template <typename T>
void run_tasks(const Tile<T>& tile, Block<T> a, Block<T> b, Block<T> high, Block<T> low,
               Terms terms) {
  const std::size_t down = (a.rows + kTaskRows - 1) / kTaskRows;
  const std::size_t across = (b.cols + kTaskCols - 1) / kTaskCols;
  const auto task = [&](std::size_t index) {
    const std::size_t top = index / across * kTaskRows;
    const std::size_t left = index % across * kTaskCols;
    const std::size_t rows = std::min(kTaskRows, a.rows - top);
    const std::size_t cols = std::min(kTaskCols, b.cols - left);
    run_task(tile, a.part(top, 0, rows, a.cols), b.part(0, left, b.rows, cols),
             high.part(top, left, rows, cols), low.part(top, left, rows, cols), terms);
  };
  constexpr std::size_t kWorthThreads = std::size_t{1} << 23U;
  if (a.rows * a.cols * b.cols >= kWorthThreads) return parallel_for(down * across, task);
  for (std::size_t index = 0; index < down * across; ++index) task(index);
}

}  // namespace

const std::vector<Tiles>& available_tiles() {
  static const std::vector<Tiles> all = [] {
    std::vector<Tiles> found;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) found.push_back(avx512_tiles());
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      found.push_back(avx2_tiles());
#endif
    found.push_back(portable_tiles());
    return found;
  }();
  return all;
}

template <typename T>
void multiply_into(Block<T> a, Block<T> b, Block<T> c, Terms terms, const Tiles& tiles) {
  if constexpr (std::is_same_v<T, float>) {
    run_tasks(tiles.single, a, b, c, c, terms);
  } else {
    run_tasks(tiles.plain, a, b, c, c, terms);
  }
}

template void multiply_into(Block<float>, Block<float>, Block<float>, Terms, const Tiles&);
template void multiply_into(Block<double>, Block<double>, Block<double>, Terms, const Tiles&);

// Each sum starts at four times its magnitude and so stays between three and five times it. That
// lets a tile recover every rounding error in three operations, where two-sum would take nine.
TwofoldProduct multiply_twofold(Block<double> a, Block<double> b, const Tiles& tiles) {
  TwofoldProduct product{{a.rows, b.cols}, {a.rows, b.cols}, {a.rows, b.cols}};
  auto& high = product.high.values;
  const auto& magnitude = product.magnitude.values;
  multiply_into(a, b, product.magnitude.block(), Terms::Absolute, tiles);
  for (std::size_t i = 0; i < high.size(); ++i) high[i] = 4 * magnitude[i];
  run_tasks(tiles.compensated, a, b, product.high.block(), product.low.block(), Terms::Added);
  for (std::size_t i = 0; i < high.size(); ++i) high[i] -= 4 * magnitude[i];
  return product;
}

}  // namespace vclcheck::fast
