#include "reference/algebra/fourier.hpp"

#include <vector>

namespace vclcheck {
namespace fourier {

struct Complex {
  Wide re;
  Wide im;

  Complex operator+(const Complex& other) const { return {re + other.re, im + other.im}; }
  Complex operator*(const Complex& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

/// Of `n` elements that lie `step` apart, halving the length while it is even. `roots[k]` is the
/// k-th power of the full length's root.
void transform(const Complex* x, std::size_t n, std::size_t step, const std::vector<Complex>& roots,
               Complex* result) {
  if (n % 2 != 0) {
    for (std::size_t k = 0; k < n; ++k) {
      result[k] = x[0];
      for (std::size_t i = 1; i < n; ++i)
        result[k] = result[k] + roots[k * i % n * step] * x[i * step];
    }
    return;
  }
  const std::size_t half = n / 2;
  transform(x, half, 2 * step, roots, result);
  transform(x + step, half, 2 * step, roots, result + half);
  for (std::size_t k = 0; k < half; ++k) {
    const Complex even = result[k];
    const Complex odd = roots[k * step] * result[half + k];
    result[k] = even + odd;
    result[half + k] = {even.re - odd.re, even.im - odd.im};
  }
}

/// Transforms `lines` lines of `length` elements.
void transform_lines(WideMatrix& values, std::size_t lines, std::size_t line_step,
                     std::size_t length, std::size_t step, int sign) {
  if (length < 2) return;
  std::vector<Complex> roots(length);
  std::vector<Complex> x(length);
  std::vector<Complex> result(length);
  for (std::size_t k = 0; k < length; ++k) {
    const Wide angle = sign * 8 * atan(Wide(1)) * k / length;
    roots[k] = {cos(angle), sin(angle)};
  }
  for (std::size_t line = 0; line < lines; ++line) {
    const auto at = [&](std::size_t i) {
      return &values.data()[2 * (line * line_step + i * step)];
    };
    for (std::size_t i = 0; i < length; ++i) x[i] = {at(i)[0], at(i)[1]};
    transform(x.data(), length, 1, roots, result.data());
    for (std::size_t i = 0; i < length; ++i) {
      at(i)[0] = result[i].re;
      at(i)[1] = result[i].im;
    }
  }
}

}  // namespace fourier

void fourier_transform(WideMatrix& values, std::size_t rows, std::size_t cols, int sign) {
  fourier::transform_lines(values, rows, cols, cols, 1, sign);
  fourier::transform_lines(values, cols, 1, rows, cols, sign);
}

double transform_roundoffs(std::size_t length) {
  const auto n = static_cast<double>(length);
  return is_power_of_two(length) ? 8 * std::log2(n) : 16 * n;
}

Wide euclidean_norm(const WideMatrix& values) {
  Wide squares = 0;
  for (const Wide& value : values.data()) squares += value * value;
  return sqrt(squares);
}

}  // namespace vclcheck
