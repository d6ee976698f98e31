#include "harness/commands/commands.hpp"
#include "harness/output/summary.hpp"
#include "harness/run/recorder.hpp"
#include "harness/support/console.hpp"
#include "harness/support/installation.hpp"

namespace vclcheck {
namespace {

std::vector<KnownIssue> known_issues_of(const Options& options) {
  if (options.no_known_issues) return {};
  std::vector<fs::path> files = options.known_issues;
  files.push_back(installation::cases() / "known-issues.toml");
  if (!fs::exists(files.back())) files.pop_back();
  return read_known_issues(files);
}

}  // namespace

Report report_of(const Discovery& found) {
  Report report;
  for (const DeviceInfo& device : found.devices) report.devices.push_back({device, host_name()});
  for (const DeviceProblem& problem : found.problems) report.problems.push_back(problem.message);
  report.unusable = found.unusable;
  return report;
}

std::pair<Plan, Report> plan_run(const Options& options, Suite suite) {
  Rules rules{known_issues_of(options), options.repeat};
  suite.files.insert(suite.files.end(), options.known_issues.begin(), options.known_issues.end());
  options.reports.check_writable(suite.files);
  const Discovery found = discover_devices(options.devices);
  for (const auto& [backend, why] : found.absences) say("{}: no device: {}\n", backend, why);

  Report report = report_of(found);
  report.is_one_test = options.is_one_test;
  Run& run = report.runs.emplace_back(Run::begin(options.seed));
  run.shard = fmt::format("{}/{}", options.cases.shard.index, options.cases.shard.count);
  run.strict_xpass = options.strict_xpass;
  run.suite = suite.hash;
  run.had_devices = !found.devices.empty();
  return {Plan{std::move(suite.cases), found.devices, std::move(rules), options.seed,
               Seconds(options.devices.timeout_seconds)},
          std::move(report)};
}

ExitCode run_cases(const Options& options) {
  auto [plan, started] = plan_run(options, select_cases(options.cases));
  Recorder recorder(std::move(started), options.out, plan.cases.size() * plan.devices.size(),
                    options.max_reproducers);
  RunEnd end = run_plan(plan, [&](const PreparedCase& prepared, Examination examination) {
    const bool stops = options.fail_fast && is_red(examination.result.status);
    recorder.add(prepared, std::move(examination));
    return !stops;
  });
  end.lost_devices.insert(end.lost_devices.end(), end.bad_cases.begin(), end.bad_cases.end());
  const Report report = recorder.finish(end.lost_devices);

  say("{}Results: {}\n", summary_text(report), recorder.folder().string());
  if (options.measurements) std::cout << ctest_measurements(report);
  options.reports.write(report);
  if (!recorder.write_failure().empty()) throw InputError(recorder.write_failure());
  if (!end.bad_cases.empty()) throw InputError(end.bad_cases.front());
  return report.exit_code();
}

}  // namespace vclcheck
