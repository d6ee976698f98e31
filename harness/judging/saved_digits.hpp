#pragma once

#include "reference/array.hpp"

/// What a file still tells of the values that were saved in it.
namespace vclcheck {

/// Half a unit of the last digit that the text has for `value`. Zeros at the end of a number may
/// have been left out, so the longest number of the text tells how many digits were written.
double rounding_in_text(double value, const Digits& digits);

/// Whether the values may have been numbers of this real type before they were saved.
bool may_be_of(const Operand& saved, ScalarType type);
/// Whether a text has more digits than that type, and yet holds only its numbers.
bool shows_type(const Operand& saved, ScalarType type);

}  // namespace vclcheck
