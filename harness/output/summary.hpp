#pragma once

#include "harness/results/comparison.hpp"

namespace vclcheck {

/// One result that is no plain pass, with what is needed to follow it up.
std::string result_text(const Result& result, const Report& report);
/// A line for each thing that was left out, is wrong apart from the results, or is missing.
std::string remarks_text(const Report& report);
/// A table for each target, the remarks, and the verdict.
std::string summary_text(const Report& report);
std::string changes_text(const std::vector<Change>& changes, const Report& before,
                         const Report& after);
/// Tags from which CTest makes measurements for CDash.
std::string ctest_measurements(const Report& report);

}  // namespace vclcheck
