#pragma once

#include "reference/cases/case.hpp"
#include "reference/formula/definition.hpp"

namespace vclcheck::formula {

/// Adds the operands of `sources` whose shapes the definition leaves out, and names their sizes as
/// the other operations do. `has_m`: the user speaks of rows. Throws Mistake.
Definition with_inferred_shapes(Definition definition, const std::map<std::string, Source>& sources,
                                bool has_m);

}  // namespace vclcheck::formula
