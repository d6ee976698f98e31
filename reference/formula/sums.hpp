#pragma once

#include "reference/algebra/product.hpp"
#include "reference/formula/elementwise.hpp"

// Sums along rows, and products of matrices. Each is off by its terms' errors, and by as many
// roundoffs of their magnitudes as `summation_limit` allows.
namespace vclcheck::formula {

/// Finds the limits of the sums of one step. That costs far more than the sums, so it takes
/// samples.
struct SumLimits {
  std::size_t most_terms = 0;      ///< That it may look at.
  std::optional<double> preset{};  ///< From other rows of the step.
  double largest = 0;

  /// In units of `u`. `term(sum, j)` gives one term. Sums that are no sample get the largest limit.
  template <typename Term>
  std::vector<double> of(std::size_t sums, std::size_t length, const Accumulator& accumulator,
                         double u, Term term) {
    std::vector<double> limits(preset ? 0 : sums);
    const std::size_t samples =
        preset ? 0
               : std::min(sums,
                          length <= kShortSum ? 1 : std::max<std::size_t>(most_terms / length, 3));
    largest = preset.value_or(0);
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const std::size_t sum = samples == 1 ? 0 : sample * (sums - 1) / (samples - 1);
      limits[sum] = of_one(length, accumulator, [&](std::size_t j) { return term(sum, j); }) *
                    static_cast<double>(roundoff_of(accumulator)) / u;
      largest = std::max(largest, limits[sum]);
    }
    std::replace(limits.begin(), limits.end(), 0.0, largest);
    return limits;
  }

 private:
  /// Code may scale the terms first. Equal terms then all round the same way, whatever the host's
  /// did, so they get the proved limit of a running sum.
  template <typename Term>
  static double of_one(std::size_t length, const Accumulator& accumulator, Term term) {
    std::size_t repeats = 0;
    for (std::size_t j = 1; j < length; ++j)
      repeats += term(j) == term(j - 1) && term(j) != 0 ? 1 : 0;
    const Terms terms = [&](std::size_t /*sum*/, const auto& take) {
      for (std::size_t j = 0; j < length; ++j) take(isfinite(term(j)) ? Wide(term(j)) : Wide(0));
    };
    const double limit = accumulation_limit(terms, 0, accumulator).nearest;
    return 4 * repeats > length ? std::max(limit, static_cast<double>(length) / 2 + 2) : limit;
  }
};

/// A term that starts the accumulator is rounded whole at each addition. The partial sums of
/// positive terms are on average half of their sum, so it gets twice their limit.
inline double chain_of(std::size_t length, double limit) {
  const auto count = static_cast<double>(length);
  return std::min(count, std::max(2 * limit, 3 * std::sqrt(count)));
}

/// For a row with values that may not be finite.
template <typename Real>
Known<Real> sum_beyond_the_range(const Values<Real>& a, std::size_t row, const Rounding<Real>& r) {
  Real sum = 0;
  bool is_open = false;
  for (std::size_t i = row * a.cols; i < (row + 1) * a.cols; ++i) {
    if (isnan(a.value[i])) return Known<Real>::not_a_number();
    if (isinf(a.value[i])) sum += a.value[i];
    is_open = is_open || (!r.is_plain(a[i]) && !isinf(a.value[i]));
  }
  return is_open || !isinf(sum) ? Known<Real>::unknown() : Known<Real>{sum, 0};
}

template <typename Real>
Values<Real> row_sums(const Values<Real>& a, const Rounding<Real>& r, SumLimits& limits) {
  const std::vector<double> own =
      limits.of(a.rows, a.cols, r.sums, static_cast<double>(r.u),
                [&](std::size_t row, std::size_t j) { return a.value[row * a.cols + j]; });
  const Real stored = a.is_given ? Real(0) : r.stored_u;
  Values<Real> out(a.rows, 1);
  for (std::size_t row = 0; row < a.rows; ++row) {
    Real sum = 0;
    Real error = 0;
    Real magnitude = 0;
    for (std::size_t i = row * a.cols; i < (row + 1) * a.cols; ++i) {
      sum += a.value[i];
      error += a.error[i];
      magnitude += a.magnitude(i);
    }
    const Real size = magnitude + error;
    error += ((own.empty() ? limits.largest : own[row]) * r.u + stored) * size +
             std::min<Real>(size, a.cols * r.tiny);
    const bool stays_finite = magnitude + error <= r.highest && isfinite(sum);
    out.set(row, stays_finite ? Known<Real>{sum, error} : sum_beyond_the_range(a, row, r));
  }
  out.find_whether_plain(r);
  out.chain = chain_of(a.cols, limits.largest);
  if (a.floor >= 0) out.floor = 0;
  return out;
}

/// Nothing rounds. As for two values, nothing is known beside a NaN.
template <typename Real>
Values<Real> row_maxima(const Values<Real>& a, const Rounding<Real>& r) {
  Values<Real> out(a.rows, 1);
  for (std::size_t row = 0; row < a.rows; ++row) {
    const std::size_t first = row * a.cols;
    Known<Real> largest = a[first];
    for (std::size_t i = first; i < first + a.cols; ++i) {
      if (a.value[i] + a.error[i] > largest.value) largest = larger_of(largest, a[i]);
    }
    for (std::size_t i = first; !a.is_plain && i < first + a.cols; ++i) {
      if (isnan(a.value[i]) || a[i].is_unknown()) largest = Known<Real>::unknown();
    }
    out.set(row, largest);
  }
  out.find_whether_plain(r);
  out.floor = a.floor;
  return out;
}

/// a b or |a| |b|, for finite factors with `depth` columns and rows.
std::vector<double> times(const std::vector<double>& a, const std::vector<double>& b,
                          std::size_t depth, fast::Terms terms);
/// The factors are rounded to double.
std::vector<Wide> times(const std::vector<Wide>& a, const std::vector<Wide>& b, std::size_t depth,
                        fast::Terms terms);

/// One side of a product. What may not be finite is taken out, and spoils its row or column.
template <typename Real>
struct Factor {
  std::vector<Real> cleaned{};
  std::vector<Real> error{};  ///< Empty if it is exact.
  std::vector<Known<Real>> spoiled{};
  const Values<Real>& values;

  /// Tensor cores take short factors, so code may round a computed one to its short type.
  Factor(const Values<Real>& given, bool is_left, const Rounding<Real>& r) : values(given) {
    const auto is_inexact = [](const Real& e) { return e != 0; };
    if (!given.is_given || std::any_of(given.error.begin(), given.error.end(), is_inexact))
      error = given.terms.empty() ? given.error : Elementwise<Real>(r).multiplied_out(given);
    for (std::size_t i = 0; !given.is_given && r.stored_u > 0 && i < given.count(); ++i) {
      const Real size = abs(given.value[i]) + error[i];
      error[i] += r.stored_u * size + std::min(size, r.stored_tiny);
    }
    if (given.is_plain) return;
    cleaned = given.value;
    spoiled.resize(is_left ? given.rows : given.cols);
    for (std::size_t i = 0; i < given.count(); ++i) {
      if (r.is_plain(given[i])) continue;
      Known<Real>& line = spoiled[is_left ? i / given.cols : i % given.cols];
      line = isnan(line.value) || isnan(given.value[i]) ? Known<Real>::not_a_number()
                                                        : Known<Real>::unknown();
      cleaned[i] = 0;
      if (!error.empty()) error[i] = 0;
    }
  }

  [[nodiscard]] const std::vector<Real>& value() const {
    return cleaned.empty() ? values.value : cleaned;
  }
  void spoil(std::size_t line, Known<Real>& result) const {
    if (!spoiled.empty() && !isnan(result.value) &&
        (isnan(spoiled[line].value) || spoiled[line].is_unknown()))
      result = spoiled[line];
  }
};

/// With errors D and E and the limit g: (D + g u |A|) |B| + (|A| + D) E.
template <typename Real>
Values<Real> product_of(const Values<Real>& left, const Values<Real>& right,
                        const Rounding<Real>& r, SumLimits& limits) {
  const Factor<Real> a(left, true, r);
  const Factor<Real> b(right, false, r);
  const std::size_t depth = left.cols;
  const std::size_t cols = right.cols;
  limits.of(left.rows * cols, depth, r.products, static_cast<double>(r.u),
            [&](std::size_t sum, std::size_t j) {
              return Real(a.value()[sum / cols * depth + j] * b.value()[j * cols + sum % cols]);
            });
  // Two more allow for the reference's own rounding of the factors.
  const Real share = (limits.largest + 2) * r.u;
  // In units of that share, which keeps them within the range of a double.
  const auto with_errors = [&](Real weight) {
    std::vector<Real> sizes(a.error.size());
    for (std::size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = std::min<Real>(abs(a.value()[i]) + weight * a.error[i], DBL_MAX);
    return sizes;
  };
  const auto magnitudes = [&](Real weight, const std::vector<Real>& other) {
    if (a.error.empty()) return times(a.value(), other, depth, fast::Terms::Absolute);
    return times(with_errors(weight), other, depth, fast::Terms::Absolute);
  };
  Values<Real> out(left.rows, cols);
  out.value = times(a.value(), b.value(), depth, fast::Terms::Added);
  out.error = magnitudes(1 / share, b.value());
  for (Real& error : out.error) {
    // Some order of the terms may overflow.
    error = error > r.highest ? infinite<Real>()
                              : Real(share * error + std::min<Real>(error, depth * r.tiny));
  }
  if (!b.error.empty()) {
    const std::vector<Real> further = magnitudes(1, b.error);
    for (std::size_t i = 0; i < out.count(); ++i) out.error[i] += further[i] * (1 + share);
  }
  out.find_whether_plain(r);
  out.is_plain = out.is_plain && left.is_plain && right.is_plain;
  for (std::size_t i = 0; !out.is_plain && i < out.count(); ++i) {
    Known<Real> result = r.is_plain(out[i]) ? out[i] : Known<Real>::unknown();
    a.spoil(i / cols, result);
    b.spoil(i % cols, result);
    out.set(i, result);
  }
  out.chain = chain_of(depth, limits.largest);
  if (left.floor >= 0 && right.floor >= 0) out.floor = 0;
  return out;
}

/// For the code that takes arrays.
template <typename Real>
Array as_doubles(const std::vector<Real>& values, std::size_t cols) {
  return array_of(ScalarType::F64, Extent::matrix(values.size() / cols, cols), values);
}

}  // namespace vclcheck::formula
