#pragma once

#include <string>
#include <vector>

#include "reference/judge/check.hpp"

namespace vclcheck {

/// Where a result is wrong, in at most 48 x 48 tiles.
struct ErrorMap {
  Extent extent;
  /// One digit per tile: 0 within the limit; 1 to 8 by decades over it; 9 not finite or not equal.
  std::vector<std::string> tiles;
};

struct Measurement {
  double rel_error = 0;
  double ratio = 0;
  double limit = 0;
  /// The largest error that passes, relative as `rel_error` is. Zero if the values must be equal.
  double admitted = 0;
  std::size_t worst = 0;  ///< A component.
  Wide expected = 0;      ///< The value that it should have had.
  ErrorMap map;           ///< Only for a failure.
  std::string pattern;    ///< Of the wrong elements, if they have one.

  [[nodiscard]] bool passed() const { return ratio <= limit; }
};

/// One comparison of an array with wanted values, component by component.
struct Comparison {
  const Array& actual;
  const WideMatrix& wanted;
  Format format = format_of(actual.type);
  double limit = 0;
  PerComponent unit{};  ///< The error that has the ratio 1. Without it, differences are counted.
  /// Replaces the error over the unit as a component's ratio.
  std::function<double(std::size_t)> own_ratio{};
  std::function<bool(std::size_t)> left_out{};
  /// Is asked about a component only if its ratio is over the limit.
  std::function<bool(std::size_t)> excused{};
  PerComponent scale{};                 ///< As in Check.
  const double* plain_units = nullptr;  ///< As in Bounded. Whoever replaces `unit` drops them.

  /// Throws MalformedOutput if the sizes differ.
  [[nodiscard]] Measurement run() const;
  /// Marks the components whose ratio is above `threshold`. A long vector is folded into rows.
  [[nodiscard]] ErrorMap map(double threshold) const;
  /// The components over the limit, in ascending order.
  [[nodiscard]] std::vector<std::size_t> wrong_components() const;
};

}  // namespace vclcheck
