#pragma once

#include <set>
#include <string>

#include "reference/case.hpp"

namespace vclcheck {

/// The defects of docs/findings.md that a resolved case meets on `backend` through its sizes,
/// layout or pattern. These are the ones that shrinking a case can lead into.
std::set<std::string> pitfalls_of(const Case& c, std::uint64_t seed, const std::string& backend);

}  // namespace vclcheck
