#include "harness/tools/planning.hpp"

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/engine/admission.hpp"
#include "harness/engine/reproducer_origin.hpp"
#include "harness/engine/sanitizers.hpp"

namespace vclcheck {
namespace {

/// Without any target, one of those that were asked for, whose shard is then missing.
std::vector<std::string> libraries_of_run(const Discovery& found) {
  std::set<std::string> names;
  for (const BoundTarget& target : found.targets) names.insert(target.choice.as_given);
  if (names.empty()) {
    names.insert(found.absences.empty() ? std::string(kDefaultLibrary)
                                        : found.absences.front().library.as_given);
  }
  return {names.begin(), names.end()};
}

}  // namespace

Discovery discover_for(const TargetSelection& selection, const ReportFiles& reports,
                       std::vector<fs::path> inputs) {
  const std::vector<LibraryChoice> libraries = choose_libraries(selection.libraries);
  for (const LibraryChoice& library : libraries)
    inputs.insert(inputs.end(), library.inputs.begin(), library.inputs.end());
  std::copy_if(selection.machines.begin(), selection.machines.end(), std::back_inserter(inputs),
               is_host_file);
  reports.check_writable(inputs);
  return discover_targets(libraries, selection);
}

Report report_of(const Discovery& found) {
  Report report;
  for (const BoundTarget& target : found.targets)
    report.targets.push_back(TestedTarget::of(target));
  for (const DeviceProblem& problem : found.problems) report.problems.push_back(problem.message);
  for (const Obstacle& obstacle : found.obstacles) {
    if (!obstacle.problem.empty()) report.problems.push_back(obstacle.problem);
  }
  // A run without any target says so by its exit code.
  for (const AbsentLibrary& absent : found.absent_libraries) {
    if (!found.targets.empty())
      report.problems.push_back(absent.text(found.hosts.empty() ? "" : "@" + absent.host));
  }
  report.unusable = found.unusable();
  report.absent_libraries = found.absent_libraries;
  return report;
}

std::pair<Plan, Report> plan_run(const PlanOptions& options, Suite suite,
                                 const ReportFiles& reports) {
  const KnownIssueOptions& issues = options.known_issues;
  Rules rules{Excuses(issues), options.repeat};
  for (const fs::path& file : known_issue_files(issues.files)) suite.files.push_back(file);
  const Discovery found = discover_for(with_recorded_library(options.targets, suite.cases), reports,
                                       std::move(suite.files));
  for (const Absence& absence : found.absences) say("{}\n", absence.text());
  Report report = report_of(found);
  Plan plan{std::move(suite.cases),
            found.targets,
            std::move(rules),
            options.seed,
            Seconds(options.targets.timeout_seconds),
            options.workers};

  Run& run = report.runs.emplace_back(Run::begin(options.seed));
  run.shard = fmt::format("{}/{}", suite.shard.index, suite.shard.count);
  run.strict_xpass = issues.strict_xpass;
  run.suite = suite.hash;
  run.had_devices = !found.targets.empty();
  run.libraries = libraries_of_run(found);
  run.machines = found.hosts;
  for (const NamedCase& named : plan.cases) {
    for (const BoundTarget& target : plan.targets)
      run.left_out += presence_of(named, target) == Presence::NotOffered ? 1 : 0;
  }
  return {std::move(plan), std::move(report)};
}

void sanitize_some_cases(Plan& plan) {
  for (const BoundTarget& target : plan.targets)
    plan.rules.sanitized[target.name()] = cases_to_sanitize(plan.cases, target);
}

ExitCode conclude(Campaign& campaign, const fs::path& folder, const ReportFiles& reports) {
  Recorder& recorder = campaign.recorder();
  say("Results: {}\n", folder.string());
  reports.write(recorder.report());
  recorder.throw_what_was_put_off();
  return recorder.report().exit_code();
}

}  // namespace vclcheck
