#include "harness/run/shrink.hpp"

#include "harness/commands/commands.hpp"
#include "harness/run/reproducer.hpp"
#include "harness/run/same_defect.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"

namespace vclcheck {
namespace {

NamedCase variant_of(const NamedCase& original, const Case& content) {
  return {original.id.substr(0, original.id.rfind('/') + 1) + parameter_id(content), content,
          original.table};
}

/// The same library on the host, as a control for another device.
std::optional<LocalTarget> control_for(const LocalTarget& target, Seconds timeout) {
  if (target.device.backend == "openmp" || target.choice.own) return std::nullopt;
  TargetSelection selection;
  selection.backends = {"openmp"};
  selection.timeout_seconds = timeout.count();
  const std::vector<LocalTarget> hosts = discover_targets({target.choice}, selection).targets;
  return hosts.empty() ? std::nullopt : std::optional(hosts.front());
}

void shrink_and_save(const Plan& plan, const NamedCase& original, Examination first,
                     const fs::path& out) {
  const LocalTarget& target = plan.targets[first.result.target];
  const fs::path folder = make_unique_folder(out, "shrunk");
  say("{} on {}: {}\n", name_of(first.result.status), target.name(), original.id);
  const SameDefect defect(plan, target, control_for(target, plan.timeout),
                          PreparedCase(original, plan.seed), first);
  Examination last = std::move(first);
  const Case smallest = shrunk(original.content, [&](const Case& candidate) {
    try {
      std::optional<Examination> examination = defect.shown_by(variant_of(original, candidate));
      if (!examination) return false;
      last = std::move(*examination);
    } catch (const InputError&) {
      return false;
    }
    say("  still: {}\n", parameter_id(candidate));
    return true;
  });
  const NamedCase named = variant_of(original, smallest);
  write_reproducer(folder, PreparedCase(named, plan.seed), last, target);
  say("\n{}\n{}\nreproducer: {}\n", read_file(folder / "case.toml", 1U << 20U), last.result.reason,
      folder.string());
}

}  // namespace

ExitCode shrink_case(const ShrinkOptions& options) {
  PlanOptions without_excuses = options.plan;
  without_excuses.known_issues.ignored = true;
  const auto [plan, report] = plan_run(without_excuses, select_cases(options.cases), {});
  for (const std::string& problem : report.problems) say("PROBLEM: {}\n", problem);

  std::optional<std::pair<const NamedCase*, Examination>> failure;
  const RunEnd end = run_plan(plan, [&](const PreparedCase& prepared, Examination examination) {
    if (!failure && is_red(examination.result.status))
      failure = {&prepared.named(), std::move(examination)};
    return !failure;
  });
  if (!failure) {
    if (!end.bad_cases.empty()) throw InputError(end.bad_cases.front());
    say("No selected case fails, so there is nothing to shrink.\n");
    return report.problems.empty() ? ExitCode::NothingChecked : ExitCode::Red;
  }
  shrink_and_save(plan, *failure->first, std::move(failure->second), options.out);
  return ExitCode::Ok;
}

}  // namespace vclcheck
