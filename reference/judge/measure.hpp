#pragma once

#include "reference/cases/case.hpp"
#include "reference/judge/comparison.hpp"

namespace vclcheck {

/// `tolerance`, unless it has no say in this check. A ratio has none where values must be equal.
std::optional<Tolerance> tolerance_for(const Check& check,
                                       const std::optional<Tolerance>& tolerance);

/// Holds `actual` against the check's reference, which must be there also for Bits. `tolerance` is
/// from `tolerance_for`.
Measurement measure(const Check& check, const Array& actual, const Arithmetic& arithmetic = {},
                    const std::optional<Tolerance>& tolerance = std::nullopt);

/// How `expect` is read where the case has no tolerance.
enum class Reading {
  WithinTheBound,  ///< But at least to three digits of the largest value, and one of each.
  AtItsWord        ///< For a bound that says nothing: to 16 roundoffs of the largest value.
};

/// Holds `actual` against values that a user gave. `limit` is the one that `measure` applied.
Measurement measure_against(const WideMatrix& expect, Reading reading, const Check& check,
                            double limit, const Array& actual, const Arithmetic& arithmetic,
                            const std::optional<Tolerance>& tolerance);

}  // namespace vclcheck
