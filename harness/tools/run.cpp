// `run`: the selected cases on every target.

#include <iostream>

#include <cstdlib>
#include "harness/base/console.hpp"
#include "harness/base/interruption.hpp"
#include "harness/base/progress.hpp"
#include "harness/base/text.hpp"
#include "harness/engine/listed_cases.hpp"
#include "harness/engine/reproducer.hpp"
#include "harness/engine/reproducer_store.hpp"
#include "harness/reports/summary.hpp"
#include "harness/targets/keeper/borrowing_launcher.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/fitting/coverage.hpp"
#include "harness/tools/fitting/own_cases.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kShownAtOnce = 2;

/// Gives failures their reproducers, and keeps the terminal informed.
class RunLog {
 public:
  RunLog(Campaign& campaign, const fs::path& folder, std::size_t max_reproducers)
      : plan_(campaign.plan()),
        recorder_(campaign.recorder()),
        expected_(plan_.result_count()),
        reproducers_(fs::absolute(folder), max_reproducers) {}

  void add(const PreparedCase& prepared, Examination examination) {
    Result& result = examination.result;
    const BoundTarget& target = plan_.targets[result.target];
    if (is_red(result.status) || result.status == Status::Xfail) {
      result.diagnosis.command = rerun_command(prepared, target);
      if (examination.trial.keeps_outputs)
        result.diagnosis.command +=
            fmt::format(" --repeat {} --same-bits", std::max<std::size_t>(result.runs, 2));
    }
    if (is_red(result.status)) {
      ++red_;
      recorder_.try_writing([&] { reproducers_.offer(prepared, target, examination, done_); });
    }
    done_ = recorder_.add(result);
    if (is_red(result.status) || result.status == Status::Xpass) show_failure(result);
    show_progress(result);
  }

  void finish() {
    Progress::line().clear();
    Report& report = recorder_.report();
    recorder_.try_writing([&] { reproducers_.write_the_rest(report); });
    recorder_.finish(done_ == expected_, reproducers_.late());
    std::size_t red = 0;
    for (const Result& result : report.results) {
      if (is_red(result.status) && ++red > kShownAtOnce && red_ <= kFewFailures)
        say("{}", result_text(result, report));
    }
    report.sort_by_target();
  }

  [[nodiscard]] std::size_t red_results() const { return red_; }
  [[nodiscard]] std::string reproducer_shortfall() const { return reproducers_.shortfall(); }

 private:
  void show_failure(const Result& result) const {
    if (is_red(result.status) && red_ > kShownAtOnce + 1) return;
    const bool is_shown = !is_red(result.status) || red_ <= kShownAtOnce;
    Progress::line().print_above([&] {
      say("{}", is_shown ? result_text(result, recorder_.report())
                         : "Further failures follow at the end.\n");
    });
  }

  void show_progress(const Result& result) {
    const auto now = std::chrono::steady_clock::now();
    if (now - progress_shown_ < std::chrono::milliseconds(100)) return;
    progress_shown_ = now;
    Progress::line().show(fmt::format("[{}/{}] {} red  ", done_, expected_, red_), result.case_id);
  }

  const Plan& plan_;
  Recorder& recorder_;
  std::size_t expected_;
  ReproducerStore reproducers_;
  std::size_t done_ = 0;
  std::size_t red_ = 0;
  std::chrono::steady_clock::time_point progress_shown_;
};

}  // namespace

ExitCode run_cases(const RunOptions& options) {
  if (options.same_bits && options.plan.repeat < 2)
    throw InputError("--same-bits compares the runs of a case, so it needs --repeat 2 or more");
  PlanOptions wanted = options.plan;
  const BorrowingLauncher borrowing(options.out, *launchers_of(wanted.targets).front());
  // A test's command that is typed again may be meant for other surroundings.
  if (const char* call = std::getenv("VCLCHECK_CTEST_FOLDER");
      call != nullptr && call == options.out) {
    wanted.targets.launcher = &borrowing;
    interrupt_when_parent_ends();
  }
  auto [plan, started] =
      plan_run(wanted, select_cases_for(options.cases, wanted.targets), options.reports);
  sanitize_some_cases(plan);
  plan.rules.makes_all_runs = true;
  plan.rules.same_bits = options.same_bits;
  started.is_one_test = options.is_one_test;
  Campaign campaign(plan, std::move(started));
  const fs::path folder = campaign.recorder().open_journal(options.out, "run");

  RunLog log(campaign, folder, options.max_reproducers);
  Coverage coverage;
  examine_cases(campaign, [&](const PreparedCase& prepared, Examination examination) {
    coverage.add(prepared.named(), campaign.plan().targets[examination.result.target],
                 examination.result);
    log.add(prepared, std::move(examination));
    return log.red_results() < (options.fail_fast ? 1 : options.max_failures);
  });
  log.finish();

  const Report& report = campaign.recorder().report();
  if (!report.complete && log.red_results() >= options.max_failures)
    say("Stopped by --max-failures {}.\n", options.max_failures);
  say("{}{}{}", log.reproducer_shortfall(), options.is_one_test ? "" : printable(coverage.text()),
      summary_text(report, options.details));
  if (options.measurements) std::cout << ctest_measurements(report);
  return conclude(campaign, folder, options.reports);
}

}  // namespace vclcheck
