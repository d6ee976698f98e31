#pragma once

#include <cstddef>
#include <vector>

namespace vclcheck {

/// For each list, an index into it.
using Picks = std::vector<std::size_t>;

/// Few points in which each value of every list meets each value of every other. `sizes` are the
/// lengths of two or more lists. Users' ids depend on the result, so it must stay the same in every
/// release.
std::vector<Picks> covering_pairs(const std::vector<std::size_t>& sizes);

}  // namespace vclcheck
