#pragma once

#include "reference/judge/check.hpp"

namespace vclcheck {

/// Calls its second argument with each term of one sum, in the order of the operands.
using Terms = std::function<void(std::size_t sum, const std::function<void(const Wide&)>&)>;

/// Sums this short have the limit of 16 roundoffs, whatever their terms.
inline constexpr std::size_t kShortSum = 14;

/// What rounding can do to one sum, in roundoffs of the sum of its terms' magnitudes.
///
/// Proved: in any order, with or without FMA, k rounded products that are not zero are off by at
/// most k (Higham, Accuracy and Stability, section 3.1); two more roundings allow for scaling.
///
/// Statistical: long sums of real data stay far below that, so it is capped by three times the
/// drift that the most unfavourable of several orders shows on the host, in `type`. The drift adds
/// up the magnitudes of the errors of 32 stretches. Independent roundings make that about four
/// standard deviations, and roundings that all go one way make it their total; neither depends on
/// errors that cancel by luck.
Limit summation_limit(const Terms& terms, std::size_t sum, ScalarType type);

struct Accumulator {
  ScalarType type;
  bool truncates = false;
  // As in Habits, for 8-bit floats.
  std::uint32_t bits = 0;
  std::uint32_t terms = 0;
};

/// For products on a library's matrix units.
Accumulator accumulator_for(ScalarType type, bool of_fp8, const Habits& habits);
Wide roundoff_of(const Accumulator& accumulator);

/// The limit of one sum, in that roundoff.
///
/// An accumulator with fewer bits cuts each term to the last place of the largest value that it
/// holds. That costs up to two roundoffs of the largest term or partial sum so far. Sums in another
/// order have partial sums of the same size, so this is statistical.
Limit accumulation_limit(const Terms& terms, std::size_t sum, const Accumulator& accumulator);

}  // namespace vclcheck
