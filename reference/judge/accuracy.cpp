#include "reference/judge/accuracy.hpp"

namespace vclcheck {
namespace {

/// The magnitudes of one matrix of a result.
class ElementScales {
 public:
  ElementScales(std::vector<Wide> sizes, Extent shape)
      : sizes_(std::move(sizes)), shape_(shape), rows_(shape.rows), cols_(shape.cols) {
    for (std::size_t e = 0; e < sizes_.size(); ++e) {
      if (!isfinite(sizes_[e])) continue;
      for (Wide* largest : {&rows_[e / shape.cols], &cols_[e % shape.cols], &largest_})
        *largest = std::max(*largest, sizes_[e]);
    }
    if (std::min(shape.rows, shape.cols) > 1)
      kind_ = is_like_a_covariance() ? WorstElement::Scale::Diagonal
                                     : WorstElement::Scale::RowAndColumn;
  }

  [[nodiscard]] bool is_zero() const { return largest_ == 0; }
  [[nodiscard]] WorstElement::Scale kind() const { return kind_; }

  [[nodiscard]] Wide of(std::size_t row, std::size_t col) const {
    if (kind_ == WorstElement::Scale::Diagonal) return by_diagonal(row, col);
    const Wide own = sizes_[row * shape_.cols + col];
    const Wide scale =
        kind_ == WorstElement::Scale::Itself ? own : std::min(rows_[row], cols_[col]);
    // Below this, the reference cannot tell a value from zero.
    return scale > largest_ * 1e-17 ? scale : largest_;
  }

 private:
  [[nodiscard]] Wide by_diagonal(std::size_t row, std::size_t col) const {
    return sqrt(sizes_[row * (shape_.cols + 1)]) * sqrt(sizes_[col * (shape_.cols + 1)]);
  }

  [[nodiscard]] bool is_like_a_covariance() const {
    const std::size_t n = shape_.cols;
    if (shape_.rows != n) return false;
    for (std::size_t e = 0; e < n * n; ++e) {
      const Wide scale = by_diagonal(e / n, e % n);
      if (!(scale > 0 && sizes_[e] <= scale * 1.001 &&
            abs(sizes_[e] - sizes_[e % n * n + e / n]) <= scale * 0.001))
        return false;
    }
    return true;
  }

  std::vector<Wide> sizes_;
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
  std::optional<WorstElement> worst;
  for (std::size_t matrix = 0; matrix < actual.extent.count() / count; ++matrix) {
    std::vector<Wide> sizes(count);
    std::vector<Wide> errors(count);
    for (std::size_t i = 0; i < count * parts; ++i) {
      const Wide& right = reference.data()[matrix * count * parts + i];
      const Wide given = actual[matrix * count * parts + i];
      if (!isfinite(right)) continue;
      sizes[i / parts] = std::max<Wide>(sizes[i / parts], abs(right));
      Wide error = abs(given - right);
      if (!isfinite(given)) error = HUGE_VAL;
      errors[i / parts] = std::max<Wide>(errors[i / parts], error);
    }
    const ElementScales scales(std::move(sizes), shape);
    for (std::size_t e = 0; !scales.is_zero() && e < count; ++e) {
      const auto error = static_cast<double>(errors[e] / scales.of(e / shape.cols, e % shape.cols));
      if (!worst || error > worst->rel_error)
        worst = {error, scales.kind(), matrix, e / shape.cols, e % shape.cols};
    }
  }
  return worst;
}

}  // namespace vclcheck
