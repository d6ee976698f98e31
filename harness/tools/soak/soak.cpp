// `soak`: minutes of full load on all devices at once, with every result checked.

#include <condition_variable>
#include "harness/base/console.hpp"
#include "harness/base/interruption.hpp"
#include "harness/base/progress.hpp"
#include "harness/reports/summary.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/soak/budget.hpp"
#include "harness/tools/soak/soaker.hpp"

namespace vclcheck {
namespace {

/// The load begins on all devices together, so that they share the power supply and the cooling.
class Soak final : public CaseSource {
 public:
  Soak(const SoakPlan& plan, std::vector<Budget> budgets)
      : plan_(plan), budgets_(std::move(budgets)) {}

  void begin(const Shift& shift, std::size_t /*shifts*/) override { unready_ = shift.size(); }

  void serve(Lane& lane) override {
    const BoundTarget& target = lane.target();
    Recorder& recorder = lane.campaign.recorder();
    Soaker soaker(lane, budgets_[lane.index], plan_);
    try {
      soaker.prepare();
      soaker.run(common_start(lane.campaign));
    } catch (const Interrupted&) {  // The totals so far are reported.
    }
    for (Result& result : soaker.results()) recorder.add(std::move(result));
    if (!soaker.shortfall().empty())
      recorder.add_problem(target.name() + ": " + soaker.shortfall());
  }

 private:
  Soaker::Clock::time_point common_start(const Campaign& campaign) {
    std::unique_lock lock(mutex_);
    start_ = Soaker::Clock::now();
    --unready_;
    ready_.notify_all();
    while (unready_ > 0) {
      if (!campaign.goes_on()) throw Interrupted();
      ready_.wait_for(lock, std::chrono::milliseconds(50));
    }
    return start_;
  }

  SoakPlan plan_;
  std::vector<Budget> budgets_;
  std::mutex mutex_;
  std::condition_variable ready_;
  std::size_t unready_ = 0;
  Soaker::Clock::time_point start_;
};

}  // namespace

ExitCode soak_devices(const SoakOptions& options) {
  const MemoryWish memory(options.memory);
  PlanOptions wanted{options.targets, {}, options.seed};
  std::vector<std::string>& libraries = wanted.targets.libraries;
  if (libraries.empty()) libraries = {"all"};
  auto [plan, started] = plan_run(wanted, {}, options.reports);
  plan.targets = targets_to_soak(plan.targets);
  Soak soak({Seconds(options.seconds), plan.timeout, options.seed}, memory.budgets(plan.targets));
  started.targets.clear();
  for (const BoundTarget& target : plan.targets)
    started.targets.push_back(TestedTarget::of(target));

  Campaign campaign(plan, std::move(started));
  const fs::path folder = campaign.recorder().open_journal(options.out, "soak");
  campaign.run(soak);
  Progress::line().clear();
  campaign.recorder().finish(campaign.goes_on());

  Report& report = campaign.recorder().report();
  report.sort_by_target();
  for (const Result& result : report.results) {
    if (is_red(result.status)) say("{}", result_text(result, report));
  }
  say("{}", summary_text(report));
  return conclude(campaign, folder, options.reports);
}

}  // namespace vclcheck
