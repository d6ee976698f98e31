// `bench`: one case on one device at a time, so that nothing else disturbs the timing.

#include "harness/commands/commands.hpp"
#include "harness/output/summary.hpp"
#include "harness/results/result_json.hpp"
#include "harness/run/shifts.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/interruption.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kWarmUpRuns = 3;

/// `checked` is the first run in the worker; `timed` is the one with the repeats.
Json timing_json(const Timing& checked, const Timing& timed, const Problem& problem) {
  std::vector<double> runs(timed.run_seconds.begin() + kWarmUpRuns, timed.run_seconds.end());
  std::sort(runs.begin(), runs.end());
  const auto quantile = [&](double q) {
    const double at = q * static_cast<double>(runs.size() - 1);
    return (runs[static_cast<std::size_t>(std::floor(at))] +
            runs[static_cast<std::size_t>(std::ceil(at))]) /
           2;
  };
  const double median = quantile(0.5);
  Json json{{"runs", runs.size()},
            {"median_seconds", median},
            {"min_seconds", runs.front()},
            {"max_seconds", runs.back()},
            {"interquartile_seconds", quantile(0.75) - quantile(0.25)},
            {"compile_seconds", std::max(0.0, checked.first_run_seconds - median)},
            {"upload_seconds", timed.upload_seconds},
            {"download_seconds", timed.download_seconds}};
  json[problem.flops > 0 ? "gflop_per_second" : "gb_per_second"] =
      (problem.flops > 0 ? problem.flops : problem.bytes_moved) / median / 1e9;
  return json;
}

std::vector<std::string> bench_row(const Json& result) {
  std::vector<std::string> row{result["case"], result["device"], result["status"]};
  const Json& timing = result["timing"];
  if (timing.is_null()) return row;
  const auto milliseconds = [&](const char* key) {
    return fmt::format("{:.3f}", timing[key].get<double>() * 1e3);
  };
  const bool counts_flops = timing.contains("gflop_per_second");
  row.insert(row.end(),
             {milliseconds("median_seconds"), milliseconds("interquartile_seconds"),
              fmt::format("{:.2f} {}",
                          timing[counts_flops ? "gflop_per_second" : "gb_per_second"].get<double>(),
                          counts_flops ? "GFLOP/s" : "GB/s"),
              milliseconds("compile_seconds"), milliseconds("upload_seconds"),
              milliseconds("download_seconds")});
  return row;
}

/// The result, with its timing if it passed both before and after the timed runs.
Json bench_case(PreparedCase& prepared, Session& session, std::size_t device, const Plan& plan,
                std::size_t timed_runs, Report& report) {
  Examination examination = examine(prepared, session, plan.rules);
  Json timing;
  if (is_passed(examination.result.status)) {
    const Timing checked = examination.attempt.timing;
    prepared.set_timed_runs(kWarmUpRuns + timed_runs);
    examination = examine(prepared, session, plan.rules);
    prepared.set_timed_runs(0);
    const Timing& timed = examination.attempt.timing;
    if (is_passed(examination.result.status) && timed.run_seconds.size() > kWarmUpRuns) {
      timing = timing_json(checked, timed, prepared.problem());
    }
  }
  Result& result = report.results.emplace_back(examination.result);
  result.device = device;
  if (!is_passed(result.status)) say("{}", result_text(result, report));
  Json json = json_of(result, report);
  json["timing"] = timing;
  return json;
}

}  // namespace

ExitCode bench_cases(const Options& options) {
  auto [plan, report] = plan_run(options, select_cases(options.cases));
  std::mutex card;
  std::deque<Session> sessions;
  for (const DeviceInfo& device : plan.devices) sessions.emplace_back(device, plan.timeout, card);
  Json results = Json::array();
  try {
    for (const Shift& shift : in_shifts(plan.devices, plan.timeout)) {
      for (const NamedCase& named : plan.cases) {
        PreparedCase prepared(named, plan.seed);
        for (const std::size_t i : shift) {
          results.push_back(bench_case(prepared, sessions[i], i, plan, options.timed_runs, report));
        }
      }
      for (const std::size_t i : shift) sessions[i].discard_worker();
    }
  } catch (const Interrupted&) {
    report.complete = false;
  }
  for (const Session& session : sessions) {
    if (!session.given_up().empty()) report.problems.push_back(session.loss_message());
  }
  std::vector<std::vector<std::string>> rows{{"case", "device", "status", "median ms", "IQR ms",
                                              "rate", "compile ms", "upload ms", "download ms"}};
  for (const Json& result : results) rows.push_back(bench_row(result));
  say("{}{}", aligned(rows, 3), remarks_text(report));
  if (!options.reports.json.empty()) {
    Json json = json_of_frame(report);
    json["results"] = std::move(results);
    write_file(options.reports.json, json_text(json, 1) + '\n');
  }
  return report.exit_code();
}

}  // namespace vclcheck
