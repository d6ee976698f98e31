#include "harness/results/comparison.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <functional>
#include <map>

#include "harness/base/text.hpp"

namespace vclcheck {
namespace {

using ChangeKind = Change::Kind;

using Likeness = std::function<std::string(const TestedTarget&)>;
using Successors = std::vector<std::optional<std::size_t>>;

void pair_alike(const Report& before, const Report& after, const Likeness& likeness,
                Successors& successors) {
  for (std::size_t i = 0; i < successors.size(); ++i) {
    for (std::size_t j = 0; j < after.targets.size() && !successors[i]; ++j) {
      if (likeness(before.targets[i]) == likeness(after.targets[j]) && !contains(successors, j))
        successors[i] = j;
    }
  }
}

/// For each old target, its successor with the same library. The driver is what changes, so it
/// never decides, and a setting or version only among several. Looser likenesses of devices serve
/// renamed hosts and cards that moved to another slot.
Successors match_targets(const Report& before, const Report& after) {
  using Tested = const TestedTarget&;
  const Likeness model = [](Tested t) { return t.device.backend + '\n' + t.device.name; };
  const std::array<Likeness, 4> devices{[](Tested t) { return t.host + '\n' + t.device.id; },
                                        [&](Tested t) { return t.host + '\n' + model(t); },
                                        [](Tested t) { return t.device.id; }, model};
  const std::array<Likeness, 4> libraries{
      [](Tested t) { return t.library_option() + '\n' + t.version; },
      [](Tested t) { return t.library_option(); },
      [](Tested t) { return t.library + '\n' + t.version; }, [](Tested t) { return t.library; }};
  Successors successors(before.targets.size());
  for (const Likeness& device : devices) {
    for (const Likeness& library : libraries) {
      pair_alike(
          before, after, [&](Tested t) { return device(t) + '\n' + library(t); }, successors);
    }
  }
  return successors;
}

using ResultsByCase = std::map<std::string_view, const Result*>;

/// Where a case ran several times on a target, the worst result stands for it.
std::vector<ResultsByCase> worst_results(const Report& report) {
  std::vector<ResultsByCase> by_target(report.targets.size());
  for (const Result& result : report.results) {
    const Result*& worst = by_target[result.target][result.case_id];
    if (worst == nullptr || std::tie(result.status, result.accuracy.rel_error) >
                                std::tie(worst->status, worst->accuracy.rel_error)) {
      worst = &result;
    }
  }
  return by_target;
}

/// Tenfold, and beyond what one lucky rounding before can explain.
bool error_grew(const Result& old, const Result& now) {
  if (!old.accuracy.rel_error || !now.accuracy.rel_error || old.input_hash != now.input_hash)
    return false;
  const ScalarType type = scalar_type_named(now.type).value_or(ScalarType::F64);
  return *now.accuracy.rel_error >
         10 * std::max(*old.accuracy.rel_error, static_cast<double>(format_of(type).roundoff));
}

std::optional<ChangeKind> kind_of_change(const Result* old, const Result& now) {
  if (is_red(now.status)) {
    const bool as_before = old != nullptr && old->status >= now.status;
    return as_before ? std::nullopt : std::optional(ChangeKind::NewFailure);
  }
  if (old == nullptr) return std::nullopt;
  if (!is_passed(old->status)) {
    const bool fixed = is_passed(now.status) && !is_unchecked(old->status);
    return fixed ? std::optional(ChangeKind::Fixed) : std::nullopt;
  }
  if (now.status == Status::Xfail) return ChangeKind::NewFailure;
  if (is_unchecked(now.status)) return ChangeKind::NoLongerChecked;
  return error_grew(*old, now) ? std::optional(ChangeKind::ErrorGrew) : std::nullopt;
}

void compare_results(const ResultsByCase& before, const ResultsByCase& after, const Report& report,
                     const std::string& device, std::vector<Change>& changes) {
  for (const auto& [id, now] : after) {
    const auto found = before.find(id);
    const Result* old = found == before.end() ? nullptr : found->second;
    const std::optional<ChangeKind> kind = kind_of_change(old, *now);
    if (!kind) continue;
    std::string detail =
        fmt::format("{} -> {}{}{}", old != nullptr ? name_of(old->status) : "absent",
                    name_of(now->status), now->reason.empty() ? "" : ": ", now->reason);
    if (old != nullptr && kind == ChangeKind::ErrorGrew) {
      detail = fmt::format("rel_error {:.2g} -> {:.2g}", old->accuracy.rel_error.value_or(0),
                           now->accuracy.rel_error.value_or(0));
    }
    changes.push_back({*kind, device, now->case_id, detail,
                       static_cast<std::size_t>(now - report.results.data())});
  }
  for (const auto& [id, old] : before) {
    if (after.count(id) != 0) continue;
    changes.push_back({ChangeKind::VanishedCase,
                       device,
                       old->case_id,
                       fmt::format("was {}", name_of(old->status)),
                       {}});
  }
}

void compare_problems(const Report& before, const Report& after, std::vector<Change>& changes) {
  for (const Gap& gap : after.missing()) {
    // One shard may be compared with the same shard.
    if (gap.kind == Gap::Kind::Shards && contains(before.gaps, gap)) continue;
    changes.push_back(
        {ChangeKind::NewProblem, "", "", "the new results are incomplete: " + gap.message, {}});
  }
  for (const std::string& problem : after.problems) {
    const auto is_about = [&](const Unusable& entry) {
      return boost::starts_with(problem, entry.text()) ||
             boost::starts_with(problem, entry.text("@" + entry.host));
    };
    // Those are compared host by host.
    if (std::any_of(after.unusable.begin(), after.unusable.end(), is_about)) continue;
    if (!contains(before.problems, problem))
      changes.push_back({ChangeKind::NewProblem, "", "", problem, {}});
  }
}

void compare_unusable(const Report& before, const Report& after, std::vector<Change>& changes) {
  const std::set<std::string> old_hosts = before.hosts();
  const bool many_hosts = after.hosts().size() > 1 || after.has_links();
  for (const Unusable& now : after.unusable) {
    const bool may_be_renamed = old_hosts.count(now.host) == 0;
    const auto is_same = [&](const Unusable& old) {
      return (may_be_renamed || old.host == now.host) && old.backend == now.backend &&
             old.message == now.message;
    };
    if (std::any_of(before.unusable.begin(), before.unusable.end(), is_same)) continue;
    changes.push_back({ChangeKind::NewlyUnusable,
                       now.backend + (many_hosts ? "@" + now.host : ""),
                       "",
                       now.message,
                       {}});
  }
}

void compare_libraries(const TestedTarget& old, const TestedTarget& now, const std::string& label,
                       std::vector<Change>& changes) {
  const bool both_known = !old.version.empty() && !now.version.empty();
  if (!both_known || old.library_details() == now.library_details()) return;
  changes.push_back({ChangeKind::OtherVersion,
                     label,
                     "",
                     old.library_details() + " -> " + now.library_details(),
                     {}});
}

}  // namespace

std::string_view Change::heading() const {
  constexpr std::array<std::string_view, 9> kHeadings{
      "New problems",
      "Hardware that became unusable or only partly checked",
      "Vanished devices",
      "New failures",
      "Passes that became skips or inconclusive",
      "Vanished cases",
      "Errors that grew tenfold and still pass",
      "Fixes",
      "Libraries with another version or setting"};
  return kHeadings.at(static_cast<std::size_t>(kind));
}

std::vector<FailureGroup> new_failure_groups(const std::vector<Change>& changes,
                                             const Report& after) {
  std::vector<std::size_t> failures;
  for (const Change& change : changes) {
    if (change.kind == ChangeKind::NewFailure && change.result) failures.push_back(*change.result);
  }
  return failure_groups(after, failures);
}

std::vector<Change> compare_reports(const Report& before, const Report& after) {
  std::vector<Change> changes;
  compare_problems(before, after, changes);
  compare_unusable(before, after, changes);
  const auto successors = match_targets(before, after);
  const std::vector<ResultsByCase> old_results = worst_results(before);
  const std::vector<ResultsByCase> new_results = worst_results(after);
  for (std::size_t i = 0; i < successors.size(); ++i) {
    if (successors[i]) continue;
    const DeviceInfo& info = before.targets[i].device;
    changes.push_back({ChangeKind::VanishedDevice,
                       before.target_label(i),
                       "",
                       info.name + ", " + info.driver,
                       {}});
  }
  const ResultsByCase none;
  for (std::size_t j = 0; j < after.targets.size(); ++j) {
    const auto old = static_cast<std::size_t>(std::find(successors.begin(), successors.end(), j) -
                                              successors.begin());
    const bool is_new = old == successors.size();
    const std::string& unchecked = after.targets[j].device.unchecked;
    if (!unchecked.empty() && (is_new || before.targets[old].device.unchecked != unchecked))
      changes.push_back({ChangeKind::NewlyUnusable, after.target_label(j), "", unchecked, {}});
    if (!is_new)
      compare_libraries(before.targets[old], after.targets[j], after.target_label(j), changes);
    compare_results(is_new ? none : old_results[old], new_results[j], after, after.target_label(j),
                    changes);
  }
  std::stable_sort(changes.begin(), changes.end(),
                   [](auto& a, auto& b) { return a.kind < b.kind; });
  return changes;
}

}  // namespace vclcheck
