#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/engine/listed_cases.hpp"
#include "harness/engine/reproducer.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/fitting/own_cases.hpp"
#include "harness/tools/shrink/same_defect.hpp"

namespace vclcheck {
namespace {

void shrink_and_save(const Plan& plan, const KnownIssues& avoided, const Failure& first,
                     const fs::path& out) {
  const BoundTarget& target = plan.targets[first.examination.result.target];
  // It must be known now whether that works, and a signal must not leave an empty folder.
  fs::remove(make_unique_folder(out, "shrunk"));
  say("{} on {}: {}\n", name_of(first.examination.result.status), target.name(), first.named.id);
  const Failure last = SameDefect(plan, avoided, first).smallest([](const Failure& step) {
    say("  still: {}\n", parameter_id(step.named.content));
  });
  const fs::path folder = make_unique_folder(out, "shrunk");
  write_reproducer(folder, PreparedCase(last.named, plan.seed), last.examination, target,
                   source_of_values(last.named.content,
                                    source_of_values(first.named, first.examination.result)));
  say("\n{}\n{}\nreproducer: {}\n", read_file(folder / "case.toml", 1U << 20U),
      last.examination.result.reason, folder.string());
}

}  // namespace

ExitCode shrink_case(const ShrinkOptions& options) {
  auto [plan, report] =
      plan_run(options.plan, select_cases_for(options.cases, options.plan.targets), {});
  sanitize_some_cases(plan);
  const Excuses excuses = std::exchange(plan.rules.excuses, {});
  KnownIssues avoided = excuses.all();
  avoided.add(excuses.findings());
  for (const std::string& problem : report.problems) say("PROBLEM: {}\n", problem);

  std::optional<Failure> failure;
  Campaign campaign(plan);
  examine_cases(campaign, [&](const PreparedCase& prepared, Examination examination) {
    if (!failure && is_red(examination.result.status))
      failure = {prepared.named(), std::move(examination)};
    return !failure;
  });
  if (!failure) {
    campaign.recorder().throw_what_was_put_off();
    say("No selected case fails, so there is nothing to shrink.\n");
    return report.problems.empty() ? ExitCode::NothingChecked : ExitCode::Red;
  }
  shrink_and_save(plan, avoided, *failure, options.out);
  return ExitCode::Ok;
}

}  // namespace vclcheck
