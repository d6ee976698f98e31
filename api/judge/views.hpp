#pragma once

#include "reference/cases/case.hpp"
#include "vclcheck/view.hpp"

namespace vclcheck::api {

using Axes = std::vector<std::size_t>;

/// With a stride for each axis. Throws std::invalid_argument if it is malformed or too large.
ArrayView checked(const std::string& name, ArrayView view);

/// All but its last `rank` axes.
Axes leading_axes(const ArrayView& view, std::size_t rank);
/// As NumPy broadcasts shapes. Throws std::invalid_argument.
Axes broadcast_together(Axes one, Axes other);
/// Its axes before the last `rank` become `leading`, which they must broadcast to.
ArrayView broadcast_to(ArrayView view, const Axes& leading, std::size_t rank);
/// Entry `index` of a stack with so many leading axes.
ArrayView entry_of(ArrayView view, std::size_t axes, std::size_t index);

/// A copy of its values.
Operand operand_of(const ArrayView& view);

}  // namespace vclcheck::api
