#pragma once

#include "harness/engine/examination.hpp"

namespace vclcheck {

/// What a campaign runs, where, and by which rules.
struct Plan {
  std::vector<NamedCase> cases;  ///< None, where a source makes its own.
  std::vector<BoundTarget> targets;
  Rules rules;
  std::uint64_t seed = 0;
  Seconds timeout{};
  std::size_t workers = 0;  ///< That share a GPU; 0 leaves it to the machine's size.

  /// One for each case and target, less what is left out.
  [[nodiscard]] std::size_t result_count() const;
};

}  // namespace vclcheck
