#pragma once

#include "harness/results/groups.hpp"

namespace vclcheck {

struct Change {
  enum class Kind {
    NewProblem,
    NewlyUnusable,
    VanishedDevice,
    NewFailure,
    NoLongerChecked,
    VanishedCase,
    ErrorGrew,
    Fixed,
    OtherVersion
  };

  Kind kind;
  std::string device;  ///< A target's label.
  std::string case_id;
  std::string detail;
  std::optional<std::size_t> result;  ///< Into the new report's results.

  [[nodiscard]] bool is_regression() const { return kind < Kind::ErrorGrew; }
  [[nodiscard]] std::string_view heading() const;
};

/// Sorted by kind.
std::vector<Change> compare_reports(const Report& before, const Report& after);

std::vector<FailureGroup> new_failure_groups(const std::vector<Change>& changes,
                                             const Report& after);

}  // namespace vclcheck
