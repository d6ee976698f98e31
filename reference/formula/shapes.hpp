#pragma once

#include <map>

#include "reference/formula/syntax.hpp"

namespace vclcheck::formula {

/// The sizes of an array along its axes. Each is a name, or a number in digits.
using Dims = std::vector<std::string>;

inline constexpr std::size_t kMostAxes = 6;

/// Such as "[m, n]".
std::string dims_text(const Dims& dims);
bool is_fixed(const std::string& size);

/// Applies NumPy's rules of shapes to every node. Names that are no `operands` are scalars. A size
/// that starts with "?" is open, and becomes whatever the formula makes it equal to; `values` has
/// those of them that are known. Throws Mistake.
std::vector<Dims> shapes_of(const Syntax& syntax, const std::map<std::string, Dims>& operands,
                            const std::map<std::string, std::size_t>& values = {});

/// The index of the node's axis among those of its argument.
std::size_t axis_index(const Node& node, const Dims& argument);

}  // namespace vclcheck::formula
