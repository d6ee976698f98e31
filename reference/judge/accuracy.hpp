#pragma once

#include <optional>

#include "reference/array.hpp"

namespace vclcheck {

/// The element of a result that has the fewest correct digits. It is for people, and no check.
struct WorstElement {
  enum class Scale { Itself, Diagonal, RowAndColumn };

  double rel_error = 0;  ///< Infinite for a value that is not finite.
  Scale scale = Scale::Itself;
  std::size_t matrix = 0;
  std::size_t row = 0;
  std::size_t col = 0;
};

/// The largest error alone hides what happens to small elements, and an element's own size makes
/// too much of one that is small by chance. So an element of a covariance counts against
/// sqrt(x_ii x_jj), one of another matrix against the sizes of its row and column, and one of a
/// vector against itself. `shape` is that of one matrix of the batch. A matrix whose reference is
/// zero has none, and is passed over; the result is empty if all are.
std::optional<WorstElement> worst_element(const WideMatrix& reference, const Array& actual,
                                          Extent shape);

}  // namespace vclcheck
