#pragma once

#include "harness/results/report.hpp"

namespace vclcheck {

/// The shards that `runs` lack. Shards belong together if they have the same seed, count,
/// cases and library, on whatever host and device they ran.
std::vector<Gap> missing_shards(const std::vector<Run>& runs);

}  // namespace vclcheck
