#pragma once

#include "harness/results/report.hpp"

namespace vclcheck {

using ResultList = std::vector<const Result*>;

/// What all of some failures have, and few or none of the passes.
struct Contrast {
  std::vector<std::string> conditions;  ///< Such as "triangle = upper".
  std::size_t passes_alike = 0;         ///< Those that meet them too.
};

Contrast contrast_of(const ResultList& failures, const ResultList& passes);

/// The failures in parts that each contrast with all passes, if the whole does not; else the whole.
std::vector<ResultList> split_by_cause(const ResultList& failures, const ResultList& passes);

}  // namespace vclcheck
