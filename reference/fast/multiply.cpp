#include "reference/fast/multiply.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/fast/parallel.hpp"

namespace vclcheck::fast {
namespace {

// One task's panels stay in the second-level cache. The sizes are multiples of every tile's.
constexpr std::size_t kTaskRows = 192;
constexpr std::size_t kTaskCols = 256;
constexpr std::size_t kDepth = 256;
constexpr std::size_t kLargestTile = std::size_t{12} * 32;

/// Panels of `width` lines, interleaved by depth and filled up with zeros.
template <typename T, typename Element>
const T* pack(std::vector<T>& store, std::size_t lines, std::size_t width, std::size_t depth,
              Element element) {
  store.resize(std::max(store.size(), (lines + width) * depth));
  T* out = store.data();
  for (std::size_t first = 0; first < lines; first += width) {
    const std::size_t used = std::min(width, lines - first);
    for (std::size_t k = 0; k < depth; ++k, out += width) {
      for (std::size_t line = 0; line < used; ++line) out[line] = element(first + line, k);
      std::fill(out + used, out + width, T{0});
    }
  }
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
  const bool absolute = terms == Terms::Absolute;
  const T sign = terms == Terms::Subtracted ? -1 : 1;
  for (std::size_t first = 0; first < a.cols; first += kDepth) {
    const std::size_t depth = std::min(kDepth, a.cols - first);
    const T* a_panels = pack(a_store, a.rows, tile.rows, depth, [=](std::size_t i, std::size_t k) {
      return absolute ? std::abs(a(i, first + k)) : sign * a(i, first + k);
    });
    const T* b_panels = pack(b_store, b.cols, tile.cols, depth, [=](std::size_t j, std::size_t k) {
      return absolute ? std::abs(b(first + k, j)) : b(first + k, j);
    });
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
  std::vector<double>& high = product.high.values;
  const std::vector<double>& magnitude = product.magnitude.values;
  multiply_into(a, b, product.magnitude.block(), Terms::Absolute, tiles);
  for (std::size_t i = 0; i < high.size(); ++i) high[i] = 4 * magnitude[i];
  run_tasks(tiles.compensated, a, b, product.high.block(), product.low.block(), Terms::Added);
  for (std::size_t i = 0; i < high.size(); ++i) high[i] -= 4 * magnitude[i];
  return product;
}

}  // namespace vclcheck::fast
