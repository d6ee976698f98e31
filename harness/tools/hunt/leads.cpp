#include "harness/tools/hunt/leads.hpp"

#include <fmt/format.h>

#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

/// Nothing shows which of a library's code ran. Its choices, and whether its result was exact,
/// nearly so or far off, stand in for that.
std::string outcome_of(const Case& c, const Result& result, double share) {
  std::string outcome = fmt::format("{} {} {} {}", result.op, result.type, name_of(result.status),
                                    share > 0 ? std::clamp(std::ilogb(share), -8, 0) : -9);
  for (const Parameter& parameter : c.operation->parameters) {
    if (parameter.role == Parameter::Role::Choice && c.parameters.has(parameter.name))
      outcome += " " + text_of(c.parameters.values.at(parameter.name));
  }
  return fmt::format("{} {} {}", outcome, static_cast<int>(result.diagnosis.flaw),
                     result.diagnosis.check);
}

}  // namespace

void Leads::learn(const Case& c, const Result& result) {
  constexpr std::size_t kMostLeads = 500;
  constexpr std::size_t kDrawsForANewOutcome = 2;
  constexpr double kDrawsAtTheLimit = 12;
  const double ratio = result.accuracy.ratio.value_or(0);
  const double limit = result.accuracy.limit.value_or(0);
  // The neighbours of a wrong result mostly show the same defect, so they come last.
  const double share = result.status == Status::Pass && ratio > 0 && limit > 0 ? ratio / limit : 0;
  std::size_t draws =
      outcomes_.insert(outcome_of(c, result, share)).second ? kDrawsForANewOutcome : 0;
  // A last rounding brings some checks to their limit again and again, by ever smaller steps.
  if (double& closest = closest_[result.op + result.type]; share > closest * 1.05) {
    closest = share;
    draws += static_cast<std::size_t>(kDrawsAtTheLimit * share);
  }
  if (draws == 0) return;
  by_share_of_limit_.emplace(share, Lead{c, draws});
  if (by_share_of_limit_.size() > kMostLeads) by_share_of_limit_.erase(by_share_of_limit_.begin());
}

std::optional<Case> Leads::next() {
  if (by_share_of_limit_.empty()) return std::nullopt;
  const auto best = std::prev(by_share_of_limit_.end());
  Case c = best->second.content;
  if (--best->second.draws_left == 0) by_share_of_limit_.erase(best);
  return c;
}

}  // namespace vclcheck
