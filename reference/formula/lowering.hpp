#pragma once

#include "reference/formula/definition.hpp"

namespace vclcheck::formula {

using Step = contract::Formula::Step;

/// The most elements that all intermediates of one entry of a batch may have together.
inline constexpr std::size_t kMostIntermediates = std::size_t{1} << 30U;

/// The steps for the sizes and scalars of one case. Throws Mistake if they are too large.
contract::Formula lowered(const Checked& formula, const Parameters& parameters);

/// Whether an operand of this shape comes in a `batch`, although the shape does not say so.
bool has_implicit_batch(const Checked& formula, const Dims& dims, const Parameters& parameters);

}  // namespace vclcheck::formula
