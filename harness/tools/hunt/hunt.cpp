// `hunt`: random cases for a given time.

#include <boost/algorithm/string.hpp>
#include <future>

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/progress.hpp"
#include "harness/base/text.hpp"
#include "harness/reports/summary.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/hunt/hunter.hpp"

namespace vclcheck {
namespace {

const Operation& operation_to_hunt(const std::string& word) try {
  if (!is_formula(word)) return operation_for(word);
  formula::Definition definition;
  definition.text = word;
  return inline_operation(definition, true);
} catch (const formula::Mistake& mistake) {
  throw InputError("--op: " + formula::mistake_text(mistake, word));
} catch (const CaseError& error) {
  throw InputError(std::string("--op: ") + error.what());
}

/// Names may be joined by commas, which mean something else in a formula.
std::vector<const Operation*> operations_in(const std::vector<std::string>& options) {
  std::vector<const Operation*> chosen;
  for (const std::string& option : options) {
    std::vector<std::string> words{option};
    if (!boost::contains(option, "(")) boost::split(words, option, boost::is_any_of(","));
    for (const std::string& word : words)
      chosen.push_back(&operation_to_hunt(boost::trim_copy(word)));
  }
  return chosen;
}

/// Without a choice, all that are known or that a library names. They are in the order of their
/// names.
std::vector<const Operation*> operations_to_hunt(std::vector<const Operation*> chosen,
                                                 const Plan& plan) {
  if (chosen.empty()) {
    for (const auto& entry : operations()) chosen.push_back(&entry.second);
    for (const BoundTarget& target : plan.targets) {
      for (const Operation* own : target.binding->own_operations()) chosen.push_back(own);
    }
  }
  std::vector<const Operation*> distinct;
  for (const Operation* operation : chosen) {
    if (!contains(distinct, operation)) distinct.push_back(operation);
  }
  std::stable_sort(distinct.begin(), distinct.end(),
                   [](auto* a, auto* b) { return a->name < b->name; });
  return distinct;
}

/// The shifts share the time.
class Hunt final : public CaseSource {
 public:
  Hunt(HuntPlan plan, Seconds duration) : plan_(std::move(plan)), duration_(duration) {}

  void begin(const Shift& /*shift*/, std::size_t shifts) override {
    plan_.deadline =
        std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::milliseconds>(
                                               duration_ / static_cast<double>(shifts));
  }

  void serve(Lane& lane) override {
    Recorder& recorder = lane.campaign.recorder();
    Hunter(plan_, lane).run([&](const Result& result, bool is_new) {
      const std::lock_guard lock(mutex_);
      const std::size_t done = recorder.add(result);
      if (is_new && !result.diagnosis.reproducer.empty())
        files_.push_back(result.diagnosis.reproducer);
      if (is_new)
        Progress::line().print_above([&] { say("{}", result_text(result, recorder.report())); });
      Progress::line().show(fmt::format("[{}] {} found  ", done, files_.size()), result.case_id);
    });
  }

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

 private:
  HuntPlan plan_;
  Seconds duration_;
  std::mutex mutex_;
  std::vector<std::string> files_;
};

}  // namespace

ExitCode hunt_defects(const HuntOptions& options) {
  std::vector<const Operation*> chosen = operations_in(options.ops);
  auto [plan, started] = plan_run(options.plan, {}, options.reports);
  Campaign campaign(plan, std::move(started));
  Recorder& recorder = campaign.recorder();
  const fs::path folder = recorder.open_journal(options.out, "hunt");
  Hunt hunt({operations_to_hunt(std::move(chosen), plan), options.most_cases, !options.keeps_all,
             fs::absolute(folder), options.witnesses},
            Seconds(options.seconds));
  campaign.run(hunt);
  Progress::line().clear();
  recorder.finish(campaign.goes_on());

  Report& report = recorder.report();
  report.sort_by_target();
  say("{}{} random cases with --seed {}\n", summary_text(report), report.results.size(), plan.seed);
  for (const std::string& file : hunt.files()) say("Found: {}\n", file);
  return conclude(campaign, folder, options.reports);
}

}  // namespace vclcheck
