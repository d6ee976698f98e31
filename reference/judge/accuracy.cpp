#include "reference/judge/accuracy.hpp"

namespace vclcheck {
namespace {

/// The magnitudes of one matrix of a result, whose elements have so many `parts`.
class ElementScales {
 public:
  ElementScales(const Wide* values, std::size_t parts, Extent shape)
      : values_(values), parts_(parts), shape_(shape), rows_(shape.rows), cols_(shape.cols) {
    for (std::size_t row = 0; row < shape.rows; ++row) {
      Wide largest = 0;
      for (std::size_t col = 0; col < shape.cols; ++col) {
        const Wide own = size(row * shape.cols + col);
        if (own > largest) largest = own;
        if (own > cols_[col]) cols_[col] = own;
      }
      rows_[row] = largest;
      largest_ = std::max(largest_, largest);
    }
    if (std::min(shape.rows, shape.cols) > 1)
      kind_ = is_like_a_covariance() ? WorstElement::Scale::Diagonal
                                     : WorstElement::Scale::RowAndColumn;
  }

  [[nodiscard]] bool is_zero() const { return largest_ == 0; }
  [[nodiscard]] WorstElement::Scale kind() const { return kind_; }

  [[nodiscard]] Wide of(std::size_t row, std::size_t col) const {
    if (kind_ == WorstElement::Scale::Diagonal) return by_diagonal(row, col);
    const Wide scale = kind_ == WorstElement::Scale::Itself ? size(row * shape_.cols + col)
                                                            : std::min(rows_[row], cols_[col]);
    // Below this, the reference cannot tell a value from zero.
    return scale > largest_ * 1e-17 ? scale : largest_;
  }

 private:
  /// Of its largest finite part.
  [[nodiscard]] Wide size(std::size_t element) const {
    Wide largest = 0;
    for (std::size_t i = element * parts_; i < (element + 1) * parts_; ++i) {
      if (abs(values_[i]) > largest && isfinite(values_[i])) largest = abs(values_[i]);
    }
    return largest;
  }

  [[nodiscard]] Wide by_diagonal(std::size_t row, std::size_t col) const {
    return sqrt(size(row * (shape_.cols + 1))) * sqrt(size(col * (shape_.cols + 1)));
  }

  [[nodiscard]] bool is_like_a_covariance() const {
    const std::size_t n = shape_.cols;
    if (shape_.rows != n) return false;
    for (std::size_t e = 0; e < n * n; ++e) {
      const Wide scale = by_diagonal(e / n, e % n);
      if (!(scale > 0 && size(e) <= scale * 1.001 &&
            abs(size(e) - size(e % n * n + e / n)) <= scale * 0.001))
        return false;
    }
    return true;
  }

  const Wide* values_;
  std::size_t parts_;
  Extent shape_;
  std::vector<Wide> rows_;
  std::vector<Wide> cols_;
  Wide largest_ = 0;
  WorstElement::Scale kind_ = WorstElement::Scale::Itself;
};

}  // namespace

std::optional<WorstElement> worst_element(const WideMatrix& reference, const Array& actual,
                                          Extent shape) {
  const std::size_t parts = components_in(actual.type);
  const std::size_t count = shape.count();
  if (count == 0 || reference.data().size() != actual.components()) return std::nullopt;
  const auto error_at = [&](std::size_t i) -> Wide {
    const Wide& right = reference.data()[i];
    const Wide error = abs(actual[i] - right);
    if (isfinite(error)) return error;
    return isfinite(right) ? HUGE_VAL : 0;
  };
  std::optional<WorstElement> worst;
  for (std::size_t matrix = 0; matrix < actual.extent.count() / count; ++matrix) {
    const std::size_t first = matrix * count * parts;
    const ElementScales scales(&reference.data()[first], parts, shape);
    if (scales.is_zero()) continue;
    if (!worst) worst = {0, scales.kind(), matrix};
    for (std::size_t row = 0, i = first; row < shape.rows; ++row) {
      for (std::size_t col = 0; col < shape.cols; ++col, i += parts) {
        const Wide error = std::max(error_at(i), parts == 2 ? error_at(i + 1) : Wide(0));
        if (const Wide scale = scales.of(row, col);
            error > worst->rel_error * scale &&
            static_cast<double>(error / scale) > worst->rel_error)
          worst = {static_cast<double>(error / scale), scales.kind(), matrix, row, col};
      }
    }
  }
  return worst;
}

}  // namespace vclcheck
