// Compiled once per instruction set. Everything but the entry point has internal linkage and uses
// no library template, so the linker cannot hand wide instructions to other callers.
#include "reference/fast/tiles.hpp"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace vclcheck::fast {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t kVectorBytes = 64;
constexpr std::size_t kAccumulators = 24;
#elif defined(__AVX2__)
constexpr std::size_t kVectorBytes = 32;
constexpr std::size_t kAccumulators = 12;
#elif defined(__aarch64__)
constexpr std::size_t kVectorBytes = 16;
constexpr std::size_t kAccumulators = 24;
#else
constexpr std::size_t kVectorBytes = 16;
constexpr std::size_t kAccumulators = 12;
#endif

using Floats = float __attribute__((vector_size(kVectorBytes)));
using Doubles = double __attribute__((vector_size(kVectorBytes)));

#if defined(__AVX512F__)
Doubles fused(Doubles a, Doubles b, Doubles c) {
  return _mm512_fmadd_pd(a, b, c);
}
#elif defined(__AVX2__)
Doubles fused(Doubles a, Doubles b, Doubles c) {
  return _mm256_fmadd_pd(a, b, c);
}
#elif defined(__aarch64__)
Doubles fused(Doubles a, Doubles b, Doubles c) {
  return vfmaq_f64(c, a, b);
}
#else
Doubles fused(Doubles a, Doubles b, Doubles c) {
  return Doubles{__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
}
#endif

template <typename Vector, typename T>
Vector load(const T* from) {
  Vector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

/// The accumulators start from the tile, so each element's terms are added one by one in order.
template <typename T, typename Vector, std::size_t Rows, bool Compensated>
void add_tile(std::size_t depth, const T* a, const T* b, T* high, T* low, std::size_t stride) {
  constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
  const auto offset = [stride](std::size_t v) { return v / 2 * stride + v % 2 * kLanes; };
  Vector sums[Rows * 2];
  Vector errors[Rows * 2];
#pragma GCC unroll 24
  for (std::size_t v = 0; v < Rows * 2; ++v) {
    sums[v] = load<Vector>(high + offset(v));
    if constexpr (Compensated) errors[v] = load<Vector>(low + offset(v));
  }
  for (std::size_t k = 0; k < depth; ++k, a += Rows, b += 2 * kLanes) {
    const Vector row[2] = {load<Vector>(b), load<Vector>(b + kLanes)};
#pragma GCC unroll 24
    for (std::size_t v = 0; v < Rows * 2; ++v) {
      const Vector factor = a[v / 2] - Vector{};
      if constexpr (Compensated) {
        // The old and new sum are within a factor 2, so their difference is exact (Sterbenz).
        const Vector next = fused(factor, row[v % 2], sums[v]);
        errors[v] += fused(factor, row[v % 2], sums[v] - next);
        sums[v] = next;
      } else {
        sums[v] += factor * row[v % 2];
      }
    }
  }
#pragma GCC unroll 24
  for (std::size_t v = 0; v < Rows * 2; ++v) {
    __builtin_memcpy(high + offset(v), &sums[v], kVectorBytes);
    if constexpr (Compensated) __builtin_memcpy(low + offset(v), &errors[v], kVectorBytes);
  }
}

template <typename T, typename Vector, bool Compensated>
constexpr Tile<T> tile() {
  constexpr std::size_t kRows = kAccumulators / (Compensated ? 4 : 2);
  return {kRows, 2 * kVectorBytes / sizeof(T), add_tile<T, Vector, kRows, Compensated>};
}

}  // namespace

Tiles VCLCHECK_TILES() {
#if defined(__FP_FAST_FMA) || defined(__aarch64__)
  constexpr bool kHardwareFma = true;
#else
  constexpr bool kHardwareFma = kVectorBytes > 16;
#endif
  return {__func__, kHardwareFma, tile<float, Floats, false>(), tile<double, Doubles, false>(),
          tile<double, Doubles, true>()};
}

}  // namespace vclcheck::fast
// NOLINTEND(modernize-avoid-c-arrays)
