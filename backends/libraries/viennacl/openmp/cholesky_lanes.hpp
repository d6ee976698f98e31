#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "backends/libraries/viennacl/openmp/launch.hpp"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VCLCHECK_FOR_EACH_VECTOR_UNIT __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VCLCHECK_FOR_EACH_VECTOR_UNIT
#endif

/// Feeds the shared Cholesky body with one matrix per SIMD lane.
namespace vclcheck::lanes {

template <typename T>
struct Simd {
  static constexpr std::size_t kWidth = 64 / sizeof(T);
  using Type __attribute__((vector_size(64))) = T;
};

/// Entry `e` of matrix `b` is `data[b * matrix_step + e * entry_step]`.
template <typename T>
struct Batch {
  T* data;
  std::uint32_t* indefinite;
  std::size_t size;
  std::size_t matrix_step;
  std::size_t entry_step;
  int order;
};

template <typename T, int Order>
VCLCHECK_FOR_EACH_VECTOR_UNIT void invert_group(const Batch<T>& batch, std::size_t first) {
  using Lanes = typename Simd<T>::Type;
  constexpr std::size_t kWidth = Simd<T>::kWidth;
  const int n = ORDER_OR(batch.order);
  const std::size_t used = std::min(kWidth, batch.size - first);
  const bool contiguous = batch.matrix_step == 1 && used == kWidth;
  const std::size_t step = batch.matrix_step;
  const auto entry = [=, data = batch.data + first * step, stride = batch.entry_step](int i,
                                                                                      int j) {
    return data + static_cast<std::size_t>(i * n + j) * stride;
  };

  // std::array would drop the vector attribute.
  Lanes packed[PACKED(CAPACITY, 0)];  // NOLINT(modernize-avoid-c-arrays)
  Lanes pivots[CAPACITY];             // NOLINT(modernize-avoid-c-arrays)
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      Lanes& target = packed[PACKED(i, j)];
      if (contiguous) {
        std::memcpy(&target, entry(i, j), sizeof target);
        continue;
      }
      // Spare lanes repeat the last matrix.
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        target[lane] = entry(i, j)[std::min(lane, used - 1) * step];
      }
    }
  }
  kernels::invert_packed<Lanes, Order>(packed, pivots, n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      const Lanes& source = packed[PACKED_SYMMETRIC(i, j)];
      if (contiguous) {
        std::memcpy(entry(i, j), &source, sizeof source);
        continue;
      }
      for (std::size_t lane = 0; lane < used; ++lane) entry(i, j)[lane * step] = source[lane];
    }
  }
  auto definite = Lanes{} == 0;
  for (int j = 0; j < n; ++j) definite &= pivots[j] > 0;
  for (std::size_t lane = 0; lane < used; ++lane) {
    batch.indefinite[first + lane] = definite[lane] != 0 ? 0 : 1;
  }
}

inline constexpr std::size_t kBlock = 256;

/// In struct-of-arrays storage, the entries of one matrix can all fall into one set of the cache.
/// So a block is inverted in a copy, which is read and written in long runs.
template <typename T, int Order>
void invert_block_in_copy(const Batch<T>& batch, std::size_t first, std::vector<T>& copy) {
  constexpr std::size_t kPitch = kBlock + Simd<T>::kWidth;
  const auto n = static_cast<std::size_t>(batch.order);
  const std::size_t size = std::min(kBlock, batch.size - first);
  copy.resize(n * n * kPitch);
  for (std::size_t e = 0; e < n * n; ++e) {
    if (e % n <= e / n)
      std::copy_n(batch.data + first + e * batch.entry_step, size, &copy[e * kPitch]);
  }
  const Batch<T> block{copy.data(), batch.indefinite + first, size, 1, kPitch, batch.order};
  for (std::size_t b = 0; b < size; b += Simd<T>::kWidth) invert_group<T, Order>(block, b);
  for (std::size_t e = 0; e < n * n; ++e) {
    std::copy_n(&copy[e * kPitch], size, batch.data + first + e * batch.entry_step);
  }
}

template <typename T, int Order>
void invert_batch(const Batch<T>& batch) {
#pragma omp parallel
  {
    std::vector<T> copy;
#pragma omp for schedule(static)
    for (std::size_t first = 0; first < batch.size; first += kBlock) {
      if (batch.matrix_step == 1) {
        invert_block_in_copy<T, Order>(batch, first, copy);
        continue;
      }
      for (std::size_t b = first; b < std::min(first + kBlock, batch.size); b += Simd<T>::kWidth) {
        invert_group<T, Order>(batch, b);
      }
    }
  }
}

}  // namespace vclcheck::lanes
