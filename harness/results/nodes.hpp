#pragma once

#include "harness/results/report.hpp"

namespace vclcheck {

/// Such as "7 of 8 nodes OK; not OK: n3 (12 red)". Empty for a report of one host.
std::string nodes_verdict(const Report& report);

}  // namespace vclcheck
