#pragma once

#include <vector>

#include "reference/algebra/summation.hpp"

/// The reference computes in `Real`: double for code that computes in float, and Wide for double.
namespace vclcheck::formula {

template <typename Real>
Real infinite() {
  return std::numeric_limits<Real>::infinity();
}

/// An exact value, and how far right code may be from it. An infinity or NaN with no error must
/// come out as it is. An infinite error says that anything may come out, even NaN.
template <typename Real>
struct Known {
  Real value = 0;
  Real error = 0;

  static Known unknown() { return {0, infinite<Real>()}; }
  static Known not_a_number() { return {std::numeric_limits<Real>::quiet_NaN(), 0}; }
  [[nodiscard]] bool is_unknown() const { return !(error < infinite<Real>()); }
};

/// How the code under test rounds.
template <typename Real>
struct Rounding {
  Real u;        ///< The roundoff of its steps.
  Real tiny;     ///< What an underflow can cost; a device may flush floats to zero.
  Real highest;  ///< Its largest finite value.
  /// Of the short type in which it may keep values; zero if there is none.
  Real stored_u = 0;
  Real stored_tiny = 0;
  Accumulator sums;
  Accumulator products;

  /// `error` with that of a step which is off by so many roundoffs.
  [[nodiscard]] Known<Real> rounded(Real value, Real error, Real roundoffs) const {
    const Real size = abs(value) + error;
    return {value, error + roundoffs * u * size + std::min(size, tiny)};
  }
  /// Whether the code's value is certainly finite.
  [[nodiscard]] bool is_plain(const Known<Real>& x) const {
    return abs(x.value) + x.error <= highest;
  }
};

/// What one step gives, or some rows or columns of it. Row by row.
template <typename Real>
struct Values {
  std::size_t rows;
  std::size_t cols;
  std::vector<Real> value;
  std::vector<Real> error;
  /// After + and -: the sum of the terms' magnitudes, which counts if code groups them otherwise.
  std::vector<Real> terms{};
  Real floor = -infinite<Real>();  ///< No code computes less, as for a sum of squares.
  /// After a long sum: the roundoffs of a further term, with which code may start its accumulator.
  double chain = 0;
  bool is_plain = true;   ///< All elements are.
  bool is_given = false;  ///< They are an operand's or a constant's, and no code has rounded them.

  Values(std::size_t height, std::size_t width)
      : rows(height), cols(width), value(height * width), error(height * width) {}

  [[nodiscard]] std::size_t count() const { return value.size(); }
  [[nodiscard]] Known<Real> operator[](std::size_t i) const { return {value[i], error[i]}; }
  void set(std::size_t i, const Known<Real>& x) {
    value[i] = x.value;
    error[i] = x.error;
  }
  [[nodiscard]] Real magnitude(std::size_t i) const {
    return terms.empty() ? Real(abs(value[i])) : terms[i];
  }
  /// With one row or column standing for all.
  [[nodiscard]] std::size_t index(std::size_t row, std::size_t col) const {
    return (rows > 1 ? row * cols : 0) + (cols > 1 ? col : 0);
  }

  void find_whether_plain(const Rounding<Real>& rounding) {
    std::size_t others = 0;
    for (std::size_t i = 0; i < count(); ++i) others += rounding.is_plain((*this)[i]) ? 0 : 1;
    is_plain = others == 0;
  }

  /// The values whose element (i, j) is element `source(i, j)` of these.
  template <typename Source>
  [[nodiscard]] Values gathered(std::size_t height, std::size_t width, Source source) const {
    Values moved(height, width);
    moved.terms.resize(terms.empty() ? 0 : moved.count());
    for (std::size_t i = 0; i < height; ++i) {
      for (std::size_t j = 0; j < width; ++j) {
        moved.set(i * width + j, (*this)[source(i, j)]);
        if (!terms.empty()) moved.terms[i * width + j] = terms[source(i, j)];
      }
    }
    std::tie(moved.floor, moved.chain, moved.is_plain, moved.is_given) =
        std::tie(floor, chain, is_plain, is_given);
    return moved;
  }
};

/// Calls `visit` with the indices of an element in `out`, `a` and `b`. The loops are apart so that
/// the compiler can vectorise each.
template <typename Real, typename Visit>
void for_each_pair(const Values<Real>& out, const Values<Real>& a, const Values<Real>& b,
                   Visit visit) {
  const std::size_t cols = out.cols;
  for (std::size_t row = 0; row < out.rows; ++row) {
    const std::size_t o = row * cols;
    const std::size_t x = a.index(row, 0);
    const std::size_t y = b.index(row, 0);
    if (a.cols < cols) {
      for (std::size_t j = 0; j < cols; ++j) visit(o + j, x, y + j);
    } else if (b.cols < cols) {
      for (std::size_t j = 0; j < cols; ++j) visit(o + j, x + j, y);
    } else {
      for (std::size_t j = 0; j < cols; ++j) visit(o + j, x + j, y + j);
    }
  }
}

}  // namespace vclcheck::formula
