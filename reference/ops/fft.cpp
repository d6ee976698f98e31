#include <algorithm>

#include "protocol/ops/spectral.hpp"
#include "reference/problem.hpp"

// The errors of a transform spread evenly over its elements, whose typical size is norm2(x). Each
// of the log2(n) radix-2 stages adds a few roundoffs of that, with twiddle factors that are off by
// 4 ulp (Higham, Accuracy and Stability, section 24.1). Other lengths are summed directly, with
// angles up to 2 pi n that carry a few roundoffs each, so their bound grows with n.
namespace vclcheck::ops::fft {

struct Complex {
  Wide re;
  Wide im;
};

bool is_power_of_two(std::size_t n) {
  return (n & (n - 1)) == 0;
}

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

/// Transforms `lines` lines of `length` elements, and returns what that adds to the limit.
double transform_lines(WideMatrix& values, std::size_t lines, std::size_t line_step,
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
  const auto n = static_cast<double>(length);
  return is_power_of_two(length) ? 8 * std::log2(n) : 16 * n;
}

void prepare(Setup& setup, const contract::Fft& call) {
  const Array& x = setup.input(call.first());
  const auto [rows, cols, is_matrix] = x.extent;
  const int sign = call.backward ? 1 : -1;
  WideMatrix values = widened(x);
  Wide squares = 0;
  for (const Wide& value : values.data()) squares += value * value;
  const double limit = 16 + transform_lines(values, rows, cols, cols, 1, sign) +
                       transform_lines(values, cols, 1, rows, cols, sign);
  const Wide size = std::max<Wide>(sqrt(squares), largest_finite(values));

  Array interleaved =
      reshaped(x, is_matrix ? Extent::matrix(rows, 2 * cols) : Extent::vector(2 * rows));
  interleaved.type = component_of(x.type);
  setup.send(call.first(), interleaved);
  setup.output(contract::kResult, interleaved.extent, Poison::NotANumber, interleaved.type);
  Check check = within(std::move(values), limit, format_of(x.type).roundoff * size);
  check.derive = [type = x.type, extent = x.extent](const Outputs& outputs) {
    Array result = reshaped(outputs.at(contract::kResult), extent);
    result.type = type;
    return result;
  };
  if (2 * size > format_of(x.type).highest) check.inconclusive = "the transform may overflow";
  setup.check(std::move(check));
}

const Registration kRegistration([] {
  return Operation{"fft",
                   "the discrete Fourier transform of x, or in two dimensions of a; lengths other "
                   "than powers of two up to 8192",
                   "16 roundoffs of norm2(x), plus per dimension 8 log2(n) for a power of two and "
                   "16 n otherwise",
                   {ScalarType::C32, ScalarType::C64},
                   {Parameter::flag("backward", "a positive exponent; nothing is divided by n")},
                   [](const Case& c) { return on_vector_or_matrix(c, Needs::Finite); },
                   prepare,
                   [](Case& c) {
                     for (const char* name : {"m", "n"}) {
                       if (c.parameters.has(name))
                         require_size(
                             c, name, 1,
                             is_power_of_two(c.parameters.count(name)) ? kMaxElements : 8192);
                     }
                   }};
});

}  // namespace vclcheck::ops::fft
