#pragma once

#include <string>

#include "reference/array.hpp"

/// Puts operands into parents full of guard values, and takes them out again.
namespace vclcheck {

/// The most elements of a parent, with padding.
inline constexpr std::size_t kMaxPadded = std::size_t{1} << 29U;

/// The view that a case asks for, for its operand number `ordinal`.
View view_for(const Parameters& parameters, std::size_t ordinal);

/// Offsets and strides differ with `ordinal`, so that a kernel cannot confuse operands unnoticed.
Placement place(Extent extent, View view, bool row_major, std::size_t ordinal);

/// A matrix without ViennaCL's padding.
Placement place_packed(Extent extent, bool row_major);

/// The parent holds a pattern, and its padding the zeros that ViennaCL relies on.
Buffer embed(const std::string& name, const Array& values, const Placement& placement);

Array extract(const Buffer& buffer);

/// Describes the first element in which `returned` differs from `sent`; empty if there is none.
/// Where `view_may_change`, the operand's own elements are left out, and `returned` is spent.
std::string find_damage(const Buffer& sent, Buffer& returned, bool view_may_change);

}  // namespace vclcheck
