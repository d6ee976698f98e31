#pragma once

#include <cstddef>

/// The innermost loops of the fast products, built once for each instruction set.
namespace vclcheck::fast {

/// Adds the product of packed panels to a tile of `rows` x `cols`. `a` holds `depth` columns of
/// `rows` values, and `b` holds `depth` rows of `cols` values.
template <typename T>
struct Tile {
  std::size_t rows;
  std::size_t cols;
  void (*add)(std::size_t depth, const T* a, const T* b, T* high, T* low, std::size_t stride);
};

struct Tiles {
  const char* name;
  bool hardware_fma;
  Tile<float> single;
  Tile<double> plain;
  /// Also adds each rounding error to `low`. `high` must stay within a factor 2 of where it starts.
  Tile<double> compensated;
};

/// On aarch64, they use NEON.
Tiles portable_tiles();
Tiles avx2_tiles();
Tiles avx512_tiles();

}  // namespace vclcheck::fast
