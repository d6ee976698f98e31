#pragma once

#include <optional>

#include "reference/fast/multiply.hpp"
#include "reference/judge/sums.hpp"

namespace vclcheck {

/// a b and |a| |b| for real arrays, by whichever of the two ways below suits them.
Sums product(const Array& a, const Array& b);

/// For factors in f32, whose products double holds exactly. Its sums are off by at most 2^-33 of
/// their magnitude, which is a 512th of a roundoff of float.
Sums product_for_floats(const Array& a, const Array& b);

/// The definition: uBLAS in Wide.
Sums plain_product(const Array& a, const Array& b);

/// Nothing if the values are not finite, span too wide a range, or the result fails its own check.
std::optional<Sums> fast_product(const Array& a, const Array& b,
                                 const fast::Tiles& tiles = fast::available_tiles().front());

Sums sparse_product(const Operand& a, const WideMatrix& b);

std::size_t longest_row(const Pattern& pattern);

}  // namespace vclcheck
