#pragma once

#include "harness/engine/prepared_case.hpp"
#include "harness/engine/session.hpp"
#include "harness/findings/excuses.hpp"
#include "harness/results/report.hpp"

namespace vclcheck {

struct Rules {
  Excuses excuses;
  std::size_t repeat = 1;
  std::uint64_t timed_runs = 0;
  bool makes_all_runs = false;  ///< Also after a wrong result, to count them.
  bool same_bits = false;  ///< All runs must give the same, also where the order of a sum varies.
  /// The ids of the cases that also run under a sanitizer, by the target's name.
  std::map<std::string, std::set<std::string>> sanitized{};
};

/// What became of one case on one target.
struct Examination {
  Result result;
  Attempt attempt;  ///< The one that the result is about.
  Trial trial;      ///< Is empty if the case was skipped before it was prepared.
};

/// All that is known about a case on a target before it runs. Making it needs no session.
struct Briefing {
  /// With `given_up`, as Session has it, the case is only skipped. Throws what PreparedCase does.
  Briefing(const PreparedCase& prepared, const BoundTarget& target, const Rules& rules,
           const std::string& given_up = "");

  const NamedCase& named;
  Examination examination;  ///< Still a skip.
  // Only for a case that is to run:
  std::optional<Subject> subject;
  std::optional<Expectation> expectation;
  bool may_damage = false;  ///< Its worker, even if it passes.
  bool needs_quarantine = false;

  [[nodiscard]] bool is_to_run() const { return expectation.has_value(); }
};

/// Runs the case, again if it goes wrong, and holds the outcome against the known issues.
Examination examine(Briefing briefing, Session& session, const Rules& rules);

/// For values that no worker computed.
Result result_of(const PreparedCase& prepared, const Problem& problem, const Verdict& verdict);

}  // namespace vclcheck
