// `bench`: one case on one target at a time, so that nothing else disturbs the timing.

#include <cmath>

#include "harness/base/console.hpp"
#include "harness/engine/listed_cases.hpp"
#include "harness/reports/bench_table.hpp"
#include "harness/reports/summary.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/fitting/own_cases.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kWarmUpRuns = 3;

/// `checked` is the first run in the worker; `timed` is the one with the repeats.
Times times_of(const Timing& checked, const Timing& timed, const Problem& problem) {
  std::vector<double> runs(timed.run_seconds.begin() + kWarmUpRuns, timed.run_seconds.end());
  std::sort(runs.begin(), runs.end());
  const auto quantile = [&](double q) {
    const double at = q * static_cast<double>(runs.size() - 1);
    return (runs[static_cast<std::size_t>(std::floor(at))] +
            runs[static_cast<std::size_t>(std::ceil(at))]) /
           2;
  };
  const double median = quantile(0.5);
  Times times{runs.size(),
              median,
              runs.front(),
              runs.back(),
              quantile(0.75) - quantile(0.25),
              std::max(0.0, checked.first_run_seconds - median),
              timed.upload_seconds,
              timed.download_seconds};
  (problem.flops > 0 ? times.gflop_per_second : times.gb_per_second) =
      (problem.flops > 0 ? problem.flops : problem.bytes_moved) / median / 1e9;
  return times;
}

/// It is timed only if it passes both before and after the timed runs.
Result benched(const PreparedCase& prepared, const Examination& checked, Lane& lane,
               const Rules& timed_rules) {
  Result result = checked.result;
  Times times;
  if (is_passed(result.status)) {
    const Examination timed = lane.examine(prepared, timed_rules);
    result = timed.result;
    if (is_passed(result.status) && timed.attempt.timing.run_seconds.size() > kWarmUpRuns) {
      times = times_of(checked.attempt.timing, timed.attempt.timing, *timed.trial.problem);
      result.median_seconds = times.median;
    }
  }
  result.times = times;
  return result;
}

/// So that the libraries of a device follow each other, whatever their shifts.
void sort_by_case(const Plan& plan, Report& report) {
  std::map<std::string_view, std::size_t> positions;
  for (const NamedCase& named : plan.cases) positions.emplace(named.id, positions.size());
  report.sort_by_target();
  std::stable_sort(report.results.begin(), report.results.end(), [&](auto& a, auto& b) {
    return positions.at(a.case_id) < positions.at(b.case_id);
  });
}

}  // namespace

ExitCode bench_cases(const BenchOptions& options) {
  CaseSelection timed = options.cases;
  if (timed.labels.empty()) timed.excluded_labels.emplace_back(kHugeLabel);
  auto [plan, started] =
      plan_run(options.plan, select_cases_for(timed, options.plan.targets), options.reports);
  Rules timed_rules = plan.rules;
  timed_rules.timed_runs = kWarmUpRuns + options.timed_runs;
  Campaign campaign(plan, std::move(started));
  Recorder& recorder = campaign.recorder();
  Report& report = recorder.report();
  const fs::path folder = recorder.open_journal(options.out, "bench");
  visit_cases(
      campaign,
      [&](Lane& lane, const PreparedCase& prepared, const Examination& checked) {
        const Result result = benched(prepared, checked, lane, timed_rules);
        recorder.add(result);
        if (!is_passed(result.status) && !result.not_offered)
          say("{}", result_text(result, report));
      },
      Pace::InStep);
  recorder.finish(report.results.size() == plan.result_count());
  sort_by_case(plan, report);
  say("{}{}", bench_table(report), remarks_text(report));
  return conclude(campaign, folder, options.reports);
}

}  // namespace vclcheck
