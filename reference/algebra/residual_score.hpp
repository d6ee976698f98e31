#pragma once

#include <memory>

#include "reference/algebra/solve.hpp"

namespace vclcheck {

/// Scores solutions of A X = B. Because A x_ref = b, the residual is A (x_ref - x): a product of
/// small numbers, for which double is enough. Scaling by the weights keeps it clear of the range's
/// ends.
class ResidualScore {
 public:
  /// The ratios of one column, as residual.hpp defines them.
  struct Ratios {
    double overall = 0;
    double worst_row = 0;
  };

  ResidualScore(const Array& a, const WideMatrix& x, Weights weights);

  /// norm1(|L| |U| |x_ref|), by column.
  [[nodiscard]] const WideRow& scales() const { return scales_; }
  /// How many underflows a column's residual can hold: one for each element of x and each row,
  /// and one for each element of the factors, which x multiplies. This is the most of any column.
  [[nodiscard]] Wide underflows() const {
    return underflows_.empty() ? Wide(0)
                               : *std::max_element(underflows_.begin(), underflows_.end());
  }

  /// `actual` holds finite values for the columns of `x` from `first` on.
  [[nodiscard]] std::vector<Ratios> operator()(const WideMatrix& x, const Array& actual,
                                               const Wide& underflow, std::size_t first = 0) const;

 private:
  Weights weights_;
  WideRow scales_;
  WideRow underflows_;
  Wide roundoff_;
  std::unique_ptr<fast::Matrix<double>> weighted_;
};

}  // namespace vclcheck
