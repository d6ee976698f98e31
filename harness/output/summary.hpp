#pragma once

#include "harness/results/comparison.hpp"

namespace vclcheck {

/// One result that is no plain pass, with what is needed to follow it up.
std::string result_text(const Result& result, const Report& report);
/// A table for each device, and what else is wrong.
std::string summary_text(const Report& report);
std::string changes_text(const std::vector<Change>& changes);
/// Tags from which CTest makes measurements for CDash.
std::string ctest_measurements(const Report& report);

}  // namespace vclcheck
