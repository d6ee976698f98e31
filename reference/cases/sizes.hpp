#pragma once

#include "reference/cases/operation.hpp"

/// The sizes of a case, from its keys, its given values and the defaults. These throw CaseError.
namespace vclcheck {

/// Before the defaults are added.
void take_batch_from_stacks(Case& c);

void bind_sizes(Case& c, const Signature& signature);

}  // namespace vclcheck
