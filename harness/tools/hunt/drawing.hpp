#pragma once

#include "harness/targets/binding.hpp"
#include "reference/cases/operation.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {

/// A resolved case, drawn from the declarations of the operation and of the generators. It favours
/// defaults, small sizes and the edges of blocks. Nothing if the draw is invalid or too costly.
std::optional<Case> draw_case(const Operation& operation, Random& random);

/// Such a case that the library takes. Where chance seldom gives one, it is made to fit, and may
/// cost as much as the smallest ones that do. Nothing if the library has no such operation.
std::optional<Case> draw_fitting_case(const Operation& operation, const Binding& binding,
                                      Random& random);

/// A case that the library takes, and that differs from a drawn one in one thing.
std::optional<Case> draw_variant(const Case& parent, const Binding& binding, Random& random);

}  // namespace vclcheck
