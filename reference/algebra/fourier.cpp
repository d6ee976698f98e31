#include "reference/algebra/fourier.hpp"

#include <vector>

namespace vclcheck {
namespace fourier {

struct Complex {
  Wide re;
  Wide im;
};

/// Halves the length while it is even. `roots[k]` is the k-th power of the full length's root.
std::vector<Complex> transform(const std::vector<Complex>& x, const std::vector<Complex>& roots) {
  const std::size_t n = x.size();
  const std::size_t ways = n % 2 == 0 ? 2 : n;
  const std::size_t length = n / ways;
  std::vector<Complex> result(n, Complex{0, 0});
  for (std::size_t way = 0; way < ways; ++way) {
    std::vector<Complex> part(length);
    for (std::size_t i = 0; i < length; ++i) part[i] = x[i * ways + way];
    if (length > 1) part = transform(part, roots);
    for (std::size_t k = 0; k < n; ++k) {
      const Complex& w = roots[k * way % n * (roots.size() / n)];
      const Complex& value = part[k % length];
      result[k].re += w.re * value.re - w.im * value.im;
      result[k].im += w.re * value.im + w.im * value.re;
    }
  }
  return result;
}

/// Transforms `lines` lines of `length` elements.
void transform_lines(WideMatrix& values, std::size_t lines, std::size_t line_step,
                     std::size_t length, std::size_t step, int sign) {
  std::vector<Complex> roots(length);
  for (std::size_t k = 0; k < length; ++k) {
    const Wide angle = sign * 8 * atan(Wide(1)) * k / length;
    roots[k] = {cos(angle), sin(angle)};
  }
  for (std::size_t line = 0; line < lines; ++line) {
    const auto at = [&](std::size_t i) {
      return &values.data()[2 * (line * line_step + i * step)];
    };
    std::vector<Complex> x(length);
    for (std::size_t i = 0; i < length; ++i) x[i] = {at(i)[0], at(i)[1]};
    x = transform(x, roots);
    for (std::size_t i = 0; i < length; ++i) {
      at(i)[0] = x[i].re;
      at(i)[1] = x[i].im;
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
