#pragma once

#include "reference/wide.hpp"

/// Complex values are pairs of neighbouring components here.
namespace vclcheck {

/// The transform of a rows x cols array in both directions, in place and without a division.
void fourier_transform(WideMatrix& values, std::size_t rows, std::size_t cols, int sign);

/// The errors of a transform spread evenly over its elements, whose typical size is norm2(x). Each
/// of the log2(n) radix-2 stages adds a few roundoffs of that, with twiddle factors that are off by
/// 4 ulp (Higham, Accuracy and Stability, section 24.1). Other lengths are summed directly, with
/// angles up to 2 pi n that carry a few roundoffs each, so their bound grows with n.
double transform_roundoffs(std::size_t length);

constexpr bool is_power_of_two(std::size_t n) {
  return (n & (n - 1)) == 0;
}

Wide euclidean_norm(const WideMatrix& values);

}  // namespace vclcheck
