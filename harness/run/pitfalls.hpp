#pragma once

#include <set>
#include <string>

#include "protocol/target.hpp"
#include "reference/cases/case.hpp"

namespace vclcheck {

/// ViennaCL's defects in docs/findings.md that a resolved case meets on `backend` through its
/// sizes, layout or pattern. These are the ones that shrinking a case can lead into.
std::set<std::string> pitfalls_of(const Case& c, std::uint64_t seed, const std::string& backend);
/// Likewise on a target; none for another library.
std::set<std::string> pitfalls_of(const Case& c, std::uint64_t seed, const Target& target);

}  // namespace vclcheck
