#pragma once

#include <string>

#include "reference/array.hpp"

/// Puts operands into parents full of guard values, and takes them out again.
namespace vclcheck {

/// How a case wants one operand to lie in memory.
struct Wish {
  View view = View::Full;
  bool row_major = true;
  /// Offsets and strides differ with it, so that a kernel cannot confuse operands unnoticed.
  std::size_t ordinal = 0;
  bool odd_lead = false;
  bool backward = false;
  bool fenced = false;
  std::size_t batch = 1;  ///< The extent is that of so many matrices, one below the other.
  bool packed = false;    ///< With no padding and in this layout, whatever the rules.
  std::size_t gap = 0;  ///< Guards between the lines of a full matrix, or the elements of a vector.
  bool scattered =
      false;  ///< A slice that shares none of its numbers with another operand or axis.
  std::size_t skipped = 0;  ///< Lines of guards before a full matrix, or guards before a vector.
  bool spread = false;      ///< As in Placement.
};

/// The nearest that the rules allow.
Placement place(Extent extent, const Wish& wish = {}, const LayoutRules& rules = {});

/// The parent holds a pattern. So does its padding, unless the rules rely on zeros there.
Buffer embed(const std::string& name, const Array& values, const Placement& placement,
             const LayoutRules& rules = {});

/// What a stray read finds. NaN shows even if it is multiplied by zero, but `fmax` and `fmin` drop
/// it.
enum class Surround { NotANumber, Highest, Lowest };

/// Replaces all but the operand's own elements. The ends of the range are infinite where they can
/// be.
void surround(Buffer& buffer, Surround with);

Array extract(const Buffer& buffer);
Array extract(Buffer&& buffer);

/// The first place where `returned`, of the same size, differs from `sent`. Where
/// `view_may_change`, the operand's own elements are left out.
std::optional<std::size_t> first_damaged_byte(const Buffer& sent, const Bytes& returned,
                                              bool view_may_change);
/// That place in words; empty if there is none.
std::string find_damage(const Buffer& sent, const Bytes& returned, bool view_may_change);

}  // namespace vclcheck
