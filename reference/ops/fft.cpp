#include <algorithm>

#include "protocol/ops/fourier.hpp"
#include "reference/algebra/fourier.hpp"
#include "reference/problem.hpp"

// The transform, with the bound that `transform_roundoffs` derives, and what is built from it.
namespace vclcheck::ops::fft {

using contract::Fft, contract::kA, contract::kResult, contract::kX, contract::kY,
    contract::StructuredProduct;

Array as_reals(const Array& x) {
  const auto [rows, cols, is_matrix] = x.extent;
  Array reals = reshaped(x, is_matrix ? Extent::matrix(rows, 2 * cols) : Extent::vector(2 * rows));
  reals.type = component_of(x.type);
  return reals;
}

/// A complex result like `x`, which the device returns as reals.
void expect_like(Setup& setup, const Array& x, Check check) {
  setup.output(kResult, as_reals(x).extent, Poison::NotANumber, component_of(x.type));
  check.derive = [type = x.type, extent = x.extent](const Outputs& outputs) {
    Array result = reshaped(outputs.at(kResult), extent);
    result.type = type;
    return result;
  };
  setup.check(std::move(check));
}

// Bluestein's chirp has angles of up to pi n, as the direct sum has, around three long transforms.
void prepare_transform(Setup& setup, const Fft& call) {
  const Array& x = setup.input(call.first());
  const auto [rows, cols, is_matrix] = x.extent;
  WideMatrix values = widened(x);
  if (call.method == Fft::Method::RealInput) {
    setup.send(kX, gather(as_reals(x), x.extent, [](auto i, auto) { return 2 * i; }));
    for (std::size_t i = 0; i < rows; ++i) values(i, 1) = 0;
  } else {
    setup.send(call.first(), as_reals(x));
  }
  const Wide norm = euclidean_norm(values);
  fourier_transform(values, rows, cols, call.backward ? 1 : -1);
  const bool chirps = call.method == Fft::Method::Bluestein;
  const double limit = chirps ? 256 + 16 * static_cast<double>(rows)
                              : 16 + transform_roundoffs(rows) + transform_roundoffs(cols);
  const Wide size = std::max<Wide>(norm, largest_finite(values));
  Check check = within(std::move(values), limit, format_of(x.type).roundoff * size);
  if (2 * size * (chirps ? 8 * rows * rows : 1) > format_of(x.type).highest)
    check.inconclusive = "the transform may overflow";
  expect_like(setup, x, std::move(check));
}

/// Of two columns of complex values.
WideMatrix convolution(WideMatrix x, WideMatrix y) {
  const std::size_t n = x.size1();
  for (WideMatrix* each : {&x, &y}) fourier_transform(*each, n, 1, -1);
  for (std::size_t i = 0; i < n; ++i) {
    const Wide real = x(i, 0) * y(i, 0) - x(i, 1) * y(i, 1);
    x(i, 1) = (x(i, 0) * y(i, 1) + x(i, 1) * y(i, 0)) / n;
    x(i, 0) = real / n;
  }
  fourier_transform(x, n, 1, 1);
  return x;
}

/// Each of three transforms adds its errors, and no element exceeds norm2(x) norm2(y).
Check convolved(WideMatrix reference, const Array& x, const Array& y, std::size_t length) {
  const Wide size = euclidean_norm(widened(x)) * euclidean_norm(widened(y));
  Check check = within(std::move(reference), 16 + transform_roundoffs(length),
                       format_of(x.type).roundoff * size);
  check.inconclusive = doubt_about_range(x).empty() ? doubt_about_range(y) : doubt_about_range(x);
  return check;
}

void prepare_convolution(Setup& setup, const contract::Convolve& /*call*/) {
  const Array& x = setup.input(kX);
  const Array& y = setup.input(kY);
  setup.send(kX, as_reals(x));
  setup.send(kY, as_reals(y));
  expect_like(setup, x, convolved(convolution(widened(x), widened(y)), x, y, x.extent.rows));
}

void prepare_transposition(Setup& setup, const contract::FftTranspose& /*call*/) {
  const Array& a = setup.input(kA);
  setup.send(kA, as_reals(a));
  expect_like(setup, a, same_bits(transposed(a)));
}

// Power j takes j roundings, and the sum n more.
Check polynomial_values(const Array& points, const Array& y) {
  const std::size_t n = y.extent.rows;
  WideMatrix values = zeros(n, 1);
  WideMatrix magnitudes = zeros(n, 1);
  Wide largest_power = 1;
  for (std::size_t i = 0; i < n; ++i) {
    Wide power = 1;
    for (std::size_t j = 0; j < n && largest_power < 1e30; ++j, power *= points[i]) {
      values(i, 0) += power * y[j];
      magnitudes(i, 0) += abs(power * y[j]);
      largest_power = std::max<Wide>(largest_power, abs(power));
    }
  }
  const auto unit = [magnitudes, u = format_of(y.type).roundoff](std::size_t i) -> Wide {
    return u * magnitudes(i, 0);
  };
  Check check{values, Bounded{Limit::of(16 + 2 * static_cast<double>(n)), unit,
                              16 + n * largest_finite(widened(y))}};
  check.inconclusive = largest_power < 1e9 ? doubt_about_range(y) : "the powers of x exceed 1e9";
  return check;
}

void prepare_structured(Setup& setup, const StructuredProduct& call) {
  using Kind = StructuredProduct::Kind;
  const Array& y = setup.input(kY);
  const std::size_t n = y.extent.rows;
  const bool is_long = call.kind == Kind::Toeplitz || call.kind == Kind::Hankel;
  Array x(y.type, Extent::vector(is_long ? 2 * n - 1 : n));
  std::copy(setup.input(kX).bytes.begin(), setup.input(kX).bytes.end(), x.bytes.begin());
  setup.send(kX, x);
  setup.send(kY);
  if (call.kind == Kind::Vandermonde) return setup.result(y.extent, polynomial_values(x, y));
  // A Toeplitz matrix is a corner of a circulant one, and a Hankel matrix is that upside down.
  const std::size_t length = is_long ? 2 * n : n;
  WideMatrix column = zeros(length, 2);
  WideMatrix padded = zeros(length, 2);
  for (std::size_t i = 0; i < x.components(); ++i)
    column(is_long ? (3 * n - 1 - i) % length : i, 0) = x[i];
  for (std::size_t i = 0; i < n; ++i) padded(i, 0) = y[i];
  const WideMatrix all = convolution(column, padded);
  WideMatrix values(n, 1);
  for (std::size_t i = 0; i < n; ++i)
    values(i, 0) = all(call.kind == Kind::Hankel ? n - 1 - i : i, 0);
  setup.result(y.extent, convolved(std::move(values), x, y, length));
}

void require_length(const Case& c, const char* name) {
  if (c.parameters.has(name))
    require_size(c, name, 1, is_power_of_two(c.parameters.count(name)) ? kMaxElements : 8192);
}

void refine_transform(Case& c) {
  for (const char* name : {"m", "n"}) require_length(c, name);
  const auto call = contract::read<Fft>(c.parameters);
  if (call.method >= Fft::Method::Bluestein && c.has(kA))
    throw CaseError("method", "is for vectors");
  if (call.method == Fft::Method::Bluestein && call.backward)
    throw CaseError("backward", "bluestein goes only forward");
}

void refine_structured(Case& c) {
  using Kind = StructuredProduct::Kind;
  require_length(c, "n");
  const Kind kind = contract::read<StructuredProduct>(c.parameters).kind;
  const std::size_t n = c.parameters.count("n");
  require_size(c, "m", 1, kind == Kind::Toeplitz || kind == Kind::Hankel ? 2 * n - 1 : n);
  if (kind == Kind::Vandermonde) require_size(c, "n", 1, 1U << 15U);
}

std::vector<ScalarType> complex_types() {
  return with_complex({});
}

/// A transform whose length is no power of two may be summed term by term.
Effort effort_of_transform(const Case& c) {
  const std::size_t n = c.parameters.count("n");
  return {usual_effort(c).work * (is_power_of_two(n) ? 1 : static_cast<double>(n))};
}

/// On a host it starts its threads so often that more of them than cores take minutes.
Effort effort_of_convolution(const Case& c) {
  Effort effort = effort_of_transform(c);
  if (c.parameters.has(kThreads)) {
    const std::size_t threads = c.parameters.count(kThreads);
    effort.work *= static_cast<double>(c.parameters.count("n") * threads * threads);
  }
  return effort;
}

const Registration kTransform([] {
  return Operation{
      "fft",
      "the discrete Fourier transform of x, or in two dimensions of a; lengths other than powers "
      "of two up to 8192",
      "16 roundoffs of norm2(x), plus per dimension 8 log2(n) for a power of two and 16 n "
      "otherwise; 256 + 16 n for bluestein",
      complex_types(),
      {Parameter::flag("backward", "a positive exponent; nothing is divided by n"),
       Parameter::choice<Fft::Method>("method", "real_input takes the real parts of x alone")},
      [](const Case& c) { return on_vector_or_matrix(c, Needs::Finite); },
      prepare_transform,
      refine_transform}
      .with_effort(effort_of_transform);
});

const Registration kConvolve([] {
  return Operation{"convolve",
                   "the cyclic convolution of x and y",
                   "as for fft, of norm2(x) norm2(y)",
                   complex_types(),
                   {},
                   [](const Case& /*c*/) {
                     return Signature{{{kX, Shape::vector("n"), Needs::Finite},
                                       {kY, Shape::vector("n"), Needs::Finite}},
                                      Shape::vector("n")};
                   },
                   prepare_convolution,
                   [](Case& c) { require_length(c, "n"); }}
      .with_effort(effort_of_convolution);
});

const Registration kTranspose([] {
  return Operation{"fft_transpose",
                   "the transpose of a complex square a, as between the passes of a transform",
                   "bits",
                   complex_types(),
                   {Parameter::flag("in_place", "on a copy of a").incidental()},
                   [](const Case& /*c*/) {
                     return Signature{{{kA, Shape::matrix("n", "n")}}, Shape::matrix("n", "n")};
                   },
                   prepare_transposition,
                   [](Case& c) { require_size(c, "n", 1, kMaxElements); }};
});

const Registration kStructured([] {
  return Operation{"structured_product",
                   "S y, where S is given by the m values of x and then by zeros",
                   "as for convolve; vandermonde: 16 + 2n roundoffs of the terms' magnitudes",
                   real_types(),
                   {Parameter::choice<StructuredProduct::Kind>(
                       "kind", "S_ij is x[(i - j) mod n], x[n - 1 - i + j], x[i + j] or x[i]^j")},
                   [](const Case& /*c*/) {
                     return Signature{{{kX, Shape::vector("m"), Needs::Finite},
                                       {kY, Shape::vector("n"), Needs::Finite}},
                                      Shape::vector("n")};
                   },
                   prepare_structured,
                   refine_structured};
});

}  // namespace vclcheck::ops::fft
