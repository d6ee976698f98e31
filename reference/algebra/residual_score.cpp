#include "reference/algebra/residual_score.hpp"

#include <numeric>

namespace vclcheck {
namespace {

/// A zero scale belongs to a zero solution, which must then be exact.
WideRow reciprocals(WideRow values) {
  for (Wide& value : values) value = value > 0 ? Wide(1 / value) : Wide(1e300);
  return values;
}

template <typename Element>
void fill_with(fast::Matrix<double>& m, Element element) {
  fast::parallel_ranges(m.rows, 128, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < m.cols; ++j) m(i, j) = static_cast<double>(element(i, j));
    }
  });
}

double as_ratio(const Wide& value) {
  return isnan(value) ? HUGE_VAL : static_cast<double>(value);
}

}  // namespace

ResidualScore::ResidualScore(const Array& a, const WideMatrix& x, Weights weights)
    : weights_(std::move(weights)),
      scales_(row_times(weights_.columns, x.size2(),
                        [&](auto i, auto j) -> Wide { return abs(x(i, j)); })),
      underflows_(row_times(WideRow(x.size1(), Wide(x.size1())), x.size2(),
                            [&](auto i, auto j) -> Wide { return abs(x(i, j)); })),
      roundoff_(format_of(a.type).roundoff),
      weighted_(std::make_unique<fast::Matrix<double>>(a.extent.rows, a.extent.cols)) {
  // What the back substitution loses to underflow reaches the residual through L.
  const Wide elsewhere = std::accumulate(weights_.columns.begin(), weights_.columns.end(),
                                         std::max<Wide>(x.size1(), weights_.heaviest_of_l));
  for (Wide& count : underflows_) count += elsewhere;
  const WideRow shrink = reciprocals(weights_.columns);
  fill_with(*weighted_, [&](auto i, auto j) -> Wide { return a(i, j) * shrink[j]; });
}

std::vector<ResidualScore::Ratios> ResidualScore::operator()(const WideMatrix& x,
                                                             const Array& actual,
                                                             const Wide& underflow,
                                                             std::size_t first) const {
  const std::size_t n = x.size1();
  const WideRow shrink = reciprocals(scales_);
  fast::Matrix<double> error(n, actual.extent.cols);
  fill_with(error, [&](auto i, auto j) -> Wide {
    return (x(i, first + j) - actual(i, j)) * weights_.columns[i] * shrink[first + j];
  });
  fast::Matrix<double> residual(n, error.cols);
  fast::multiply_into(weighted_->block(), error.block(), residual.block(), fast::Terms::Added);

  // Rows are measured against the heaviest, which keeps their shares within double's range.
  const Wide heaviest = n > 0 ? *std::max_element(weights_.rows.begin(), weights_.rows.end()) : 0;
  std::vector<double> norms(error.cols);
  std::vector<double> peaks(error.cols);
  std::vector<double> largest(error.cols);
  visit_real(actual.type, [&](auto zero) {
    for (std::size_t i = 0; i < n; ++i) {
      const auto lift = static_cast<double>(std::min<Wide>(heaviest / weights_.rows[i], 1e30));
      for (std::size_t j = 0; j < error.cols; ++j) {
        norms[j] += std::abs(residual(i, j));
        peaks[j] = std::max(peaks[j], std::abs(residual(i, j)) * lift);
        largest[j] =
            std::max<double>(largest[j], std::abs(actual.get<decltype(zero)>(i * error.cols + j)));
      }
    }
  });
  const Wide lightest = n > 0 ? *std::min_element(weights_.rows.begin(), weights_.rows.end()) : 0;
  std::vector<Ratios> ratios(error.cols);
  for (std::size_t j = 0; j < error.cols; ++j) {
    const Wide lost = underflow * underflows_[first + j] * shrink[first + j];
    const Wide row_unit = heaviest * (roundoff_ * largest[j] * shrink[first + j] + lost / lightest);
    ratios[j] = {as_ratio(norms[j] / (roundoff_ + lost)),
                 peaks[j] > 0 ? as_ratio(peaks[j] / row_unit) : 0};
  }
  return ratios;
}

}  // namespace vclcheck
