#include "reference/algebra/product.hpp"

#include "reference/algebra/scaled.hpp"

namespace vclcheck {
namespace {

WideMatrix magnitudes_of(WideMatrix values) {
  for (Wide& value : values.data()) value = isfinite(value) ? Wide(abs(value)) : Wide(0);
  return values;
}

bool passes_self_check(const fast::Matrix<double>& a, const fast::Matrix<double>& b,
                       const fast::TwofoldProduct& c) {
  const auto in = [](const fast::Matrix<double>& m) {
    return [&m](auto i, auto j) { return m(i, j); };
  };
  const auto in_abs = [](const fast::Matrix<double>& m) {
    return [&m](auto i, auto j) { return std::abs(m(i, j)); };
  };
  const WideRow probe = random_signs(a.rows);
  const WideRow ones(a.rows, 1);
  const WideRow wanted = row_times(row_times(probe, a.cols, in(a)), b.cols, in(b));
  const WideRow found = row_times(
      probe, b.cols, [&](auto i, auto j) -> Wide { return Wide(c.high(i, j)) + c.low(i, j); });
  const WideRow size = row_times(row_times(ones, a.cols, in_abs(a)), b.cols, in_abs(b));
  const WideRow found_size = row_times(ones, b.cols, in(c.magnitude));
  for (std::size_t j = 0; j < b.cols; ++j) {
    if (!(abs(found[j] - wanted[j]) <= kSelfCheckTolerance * size[j])) return false;
    if (!(abs(found_size[j] - size[j]) <= 1e-6 * size[j])) return false;
  }
  return true;
}

fast::Matrix<double> in_double(const Array& floats) {
  return {floats.extent.rows, floats.extent.cols,
          [&](std::size_t i) { return floats.get<float>(i); }};
}

/// `weights` times the matrix, or times its magnitudes.
std::vector<double> weighted_rows(const std::vector<double>& weights, const fast::Matrix<double>& m,
                                  bool absolute) {
  std::vector<double> sums(m.cols);
  for (std::size_t i = 0; i < m.rows; ++i) {
    const double* const row = &m.values[i * m.cols];
    for (std::size_t j = 0; j < m.cols; ++j)
      sums[j] += weights[i] * (absolute ? std::abs(row[j]) : row[j]);
  }
  return sums;
}

/// As `passes_self_check`, to what double can show.
bool agrees_with_probe(const fast::Matrix<double>& a, const fast::Matrix<double>& b,
                       const fast::Matrix<double>& value, const fast::Matrix<double>& magnitude) {
  const WideRow signs = random_signs(a.rows);
  const std::vector<double> probe(signs.begin(), signs.end());
  const std::vector<double> ones(a.rows, 1);
  const std::vector<double> wanted = weighted_rows(weighted_rows(probe, a, false), b, false);
  const std::vector<double> found = weighted_rows(probe, value, false);
  const std::vector<double> size = weighted_rows(weighted_rows(ones, a, true), b, true);
  const std::vector<double> found_size = weighted_rows(ones, magnitude, false);
  const double share = 0x1p-51 * static_cast<double>(a.rows + a.cols);
  for (std::size_t j = 0; j < b.cols; ++j) {
    if (!(std::abs(found[j] - wanted[j]) + std::abs(found_size[j] - size[j]) <=
          2 * share * size[j]))
      return false;
  }
  return true;
}

}  // namespace

Sums plain_product(const Array& a, const Array& b) {
  // The transpose lets the inner loop run along rows of both factors.
  const WideMatrix left = widened(a);
  const WideMatrix right = widened(transposed(b));
  return {ublas::prod(left, ublas::trans(right)),
          ublas::prod(magnitudes_of(left), ublas::trans(magnitudes_of(right)))};
}

std::optional<Sums> fast_product(const Array& a, const Array& b, const fast::Tiles& tiles) {
  if (is_integer(a.type) || !all_finite(a) || !all_finite(b)) return std::nullopt;
  Scaled<double> left(a);
  Scaled<double> right(b);
  if (left.smallest * right.smallest < 0x1p-900)
    return std::nullopt;  // Error terms would underflow.
  const fast::TwofoldProduct c =
      fast::multiply_twofold(left.matrix.block(), right.matrix.block(), tiles);
  if (!passes_self_check(left.matrix, right.matrix, c)) return std::nullopt;

  const Wide factor = left.factor * right.factor;
  Sums sums{WideMatrix(c.high.rows, c.high.cols), WideMatrix(c.high.rows, c.high.cols)};
  fast::parallel_ranges(c.high.values.size(), 1U << 17U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      sums.value.data()[i] = (Wide(c.high.values[i]) + c.low.values[i]) * factor;
      sums.magnitude.data()[i] = c.magnitude.values[i] * factor;
    }
  });
  return sums;
}

Sums product(const Array& a, const Array& b) {
  const std::size_t narrowest = std::min({a.extent.rows, a.extent.cols, b.extent.cols});
  if (narrowest > 48 && fast::available_tiles().front().hardware_fma) {
    if (std::optional<Sums> sums = fast_product(a, b)) return std::move(*sums);
  }
  return plain_product(a, b);
}

Sums product_for_floats(const Array& a, const Array& b) {
  constexpr std::size_t kMostTerms = std::size_t{1} << 20U;
  const std::size_t narrowest = std::min({a.extent.rows, a.extent.cols, b.extent.cols});
  if (narrowest <= 48 || a.extent.cols > kMostTerms || !all_finite(a) || !all_finite(b))
    return product(a, b);

  fast::Matrix<double> value(a.extent.rows, b.extent.cols);
  fast::Matrix<double> magnitude(value.rows, value.cols);
  {
    fast::Matrix<double> left = in_double(a);
    fast::Matrix<double> right = in_double(b);
    fast::multiply_into(left.block(), right.block(), value.block(), fast::Terms::Added);
    fast::multiply_into(left.block(), right.block(), magnitude.block(), fast::Terms::Absolute);
    if (!agrees_with_probe(left, right, value, magnitude)) return plain_product(a, b);
  }
  const auto widened_from = [](fast::Matrix<double> doubles) {
    WideMatrix wide(doubles.rows, doubles.cols);
    fast::parallel_ranges(
        doubles.values.size(), 1U << 17U, [&](std::size_t begin, std::size_t end) {
          std::copy(&doubles.values[begin], doubles.values.data() + end, &wide.data()[begin]);
        });
    return wide;
  };
  return {widened_from(std::move(value)), widened_from(std::move(magnitude))};
}

Sums sparse_product(const Operand& a, const WideMatrix& b) {
  const Pattern& pattern = *a.pattern;
  Sums sums = Sums::zero(pattern.extent.rows, b.size2());
  for (std::size_t i = 0; i < pattern.extent.rows; ++i) {
    for (std::size_t e = pattern.starts[i]; e < pattern.starts[i + 1]; ++e) {
      for (std::size_t j = 0; j < b.size2(); ++j)
        sums.add(i * b.size2() + j, a.values[e] * b(pattern.columns[e], j));
    }
  }
  return sums;
}

std::size_t longest_row(const Pattern& pattern) {
  std::size_t longest = 0;
  for (std::size_t i = 0; i < pattern.extent.rows; ++i) {
    longest = std::max<std::size_t>(longest, pattern.starts[i + 1] - pattern.starts[i]);
  }
  return longest;
}

}  // namespace vclcheck
