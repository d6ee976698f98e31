#pragma once

#include <algorithm>

#include "reference/array.hpp"
#include "reference/fast/multiply.hpp"
#include "reference/fast/parallel.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {

/// A real array times a power of two that brings its largest magnitude near 1.
template <typename T>
struct Scaled {
  fast::Matrix<T> matrix;
  Wide factor = 1;      ///< Undoes the scaling.
  double smallest = 1;  ///< The smallest non-zero magnitude after it.

  explicit Scaled(const Array& array) : matrix(0, 0) {
    visit_real(array.type, [&](auto zero) {
      using Stored = decltype(zero);
      double largest = 0;
      double least = std::numeric_limits<double>::max();
      for (std::size_t i = 0; i < array.components(); ++i) {
        const double magnitude = std::abs(array.get<Stored>(i));
        largest = std::max(largest, magnitude);
        if (magnitude != 0) least = std::min(least, magnitude);
      }
      int exponent = 0;
      std::frexp(largest, &exponent);
      exponent = std::clamp(exponent, -1022, 1022);
      const double scale = std::ldexp(1.0, -exponent);
      matrix = {array.extent.rows, array.extent.cols,
                [&](std::size_t i) { return array.get<Stored>(i) * scale; }};
      factor = ldexp(Wide(1), exponent);
      smallest = least * scale;
    });
  }
};

using WideRow = std::vector<Wide>;

/// `weights` times the matrix whose entries `element(i, j)` gives, threaded.
template <typename Element>
WideRow row_times(const WideRow& weights, std::size_t cols, Element element) {
  WideRow sums(cols);
  const std::size_t grain = weights.size() < 256 ? std::max<std::size_t>(cols, 1) : 128;
  fast::parallel_ranges(cols, grain, [&](std::size_t begin, std::size_t end) {
    // A few rows at a time, as storing a Wide costs far more than adding one.
    constexpr std::size_t kRows = 8;
    for (std::size_t top = 0; top < weights.size(); top += kRows) {
      const std::size_t bottom = std::min(top + kRows, weights.size());
      for (std::size_t j = begin; j < end; ++j) {
        Wide sum = 0;
        for (std::size_t i = top; i < bottom; ++i) sum += weights[i] * element(i, j);
        sums[j] += sum;
      }
    }
  });
  return sums;
}

/// Probes a matrix identity with one vector, in O(n^2) (Freivalds).
inline WideRow random_signs(std::size_t count) {
  Random random(count);
  WideRow signs(count);
  for (Wide& sign : signs) sign = random.sign();
  return signs;
}

/// What the fast paths must reach in their own check: 128 times less than double's roundoff.
inline constexpr double kSelfCheckTolerance = 0x1p-60;

}  // namespace vclcheck
