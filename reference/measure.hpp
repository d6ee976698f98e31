#pragma once

#include <string>
#include <vector>

#include "reference/case.hpp"
#include "reference/check.hpp"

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
  std::size_t worst = 0;  ///< A component.
  Wide expected = 0;      ///< The value that it should have had.
  ErrorMap map;           ///< Only for a failure.

  [[nodiscard]] bool passed() const { return ratio <= limit; }
};

/// Holds `actual` against the check's reference. One underflow may cost `underflow`.
Measurement measure(const Check& check, const Array& actual, const Wide& underflow,
                    const std::optional<Tolerance>& tolerance = std::nullopt);

/// Holds `actual` against values that a user gave, within the check's bound or the tolerance.
Measurement measure_against(const WideMatrix& expect, const Check& check, const Array& actual,
                            const Wide& underflow, const std::optional<Tolerance>& tolerance);

}  // namespace vclcheck
