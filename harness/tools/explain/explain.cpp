// `explain`: from a red result to a bug report.

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/private_text.hpp"
#include "harness/engine/listed_cases.hpp"
#include "harness/engine/reproducer_origin.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/explain/breakdowns.hpp"
#include "harness/tools/explain/bug_report.hpp"
#include "harness/tools/explain/recording.hpp"
#include "harness/tools/fitting/own_cases.hpp"

namespace vclcheck {
namespace {

/// The first one that no known issue excuses, or else the first. Targets are taken one by one.
std::optional<Failure> first_failure(Plan plan) {
  std::optional<Failure> first;
  const std::vector<BoundTarget> targets = plan.targets;
  bool is_new = false;
  for (std::size_t i = 0; i < targets.size() && !is_new; ++i) {
    plan.targets = {targets[i]};
    Campaign campaign(plan);
    examine_cases(campaign, [&](const PreparedCase& prepared, Examination examination) {
      Result& result = examination.result;
      is_new = is_red(result.status);
      if (!is_new && (first || result.status != Status::Xfail)) return true;
      result.target = i;
      result.status = examination.attempt.status;
      result.reason = examination.attempt.reason;
      first = {prepared.named(), std::move(examination)};
      return !is_new;
    });
    if (!first) campaign.recorder().throw_what_was_put_off();
  }
  return first;
}

std::function<bool()> for_a_minute() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  return [deadline] { return std::chrono::steady_clock::now() < deadline; };
}

struct Shrunk {
  Shrunk(const Failure& original, Failure last)
      : failure(std::move(last)),
        values(source_of_values(failure.named.content,
                                source_of_values(original.named, original.examination.result))) {}

  Failure failure;
  ValueSource values;
};

/// The first of the cases with a launch that breaks down between guards, shrunk.
std::optional<Shrunk> smallest_breakdown(const Plan& plan, std::size_t target,
                                         const std::vector<std::string>& ids) {
  if (!can_record(plan.targets[target], plan.timeout)) return std::nullopt;
  BreakdownProbe probe(plan, target);
  for (const std::string& id : ids) {
    const auto named =
        std::find_if(plan.cases.begin(), plan.cases.end(), [&](auto& c) { return c.id == id; });
    if (const std::optional<Failure> shown = probe.shown_by(*named))
      return Shrunk(*shown, probe.smallest(*shown, for_a_minute()));
  }
  return std::nullopt;
}

std::optional<Shrunk> smallest_failure(const Plan& plan) {
  const std::optional<Failure> first = first_failure(plan);
  if (!first) {
    const bool is_one_case = plan.cases.size() == 1 && !plan.targets.empty();
    return is_one_case ? smallest_breakdown(plan, 0, {plan.cases[0].id}) : std::nullopt;
  }
  const auto& [result, attempt, trial] = first->examination;
  say("{} on {}: {}\n", name_of(result.status), plan.targets[result.target].name(), result.case_id);
  if (attempt.symptom == Status::Crash) {
    std::vector<std::string> ids{result.case_id};
    for (const Trial& earlier : attempt.predecessors) ids.push_back(earlier.case_id);
    if (std::optional<Shrunk> found = smallest_breakdown(plan, result.target, ids)) return found;
  }
  return Shrunk(*first, SameDefect(plan, plan.rules.excuses.findings(), *first)
                            .smallest([](const Failure& /*step*/) {}, for_a_minute()));
}

fs::path folder_for(const fs::path& out) {
  const bool is_free = !fs::exists(out) || (fs::is_directory(out) && fs::is_empty(out));
  return is_free && out != kDefaultOut ? out : make_unique_folder(out, "explained");
}

void explain_and_save(const Plan& plan, const Shrunk& smallest, const ExplainOptions& options) {
  const auto& [failure, values] = smallest;
  const BoundTarget& target = plan.targets[failure.examination.result.target];
  const PreparedCase prepared(failure.named, plan.seed);
  const fs::path folder = folder_for(options.out);
  write_reproducer(folder, prepared, failure.examination, target, values);
  const Expectation known(plan.rules.excuses.findings(), failure.named.id, failure.named.content,
                          target, plan.seed, failure.examination.trial.problem.get());
  const Inquiry inquiry{failure, target, plan.timeout, options.witnesses, known.blaming_library()};
  Explanation explanation = can_record(target, plan.timeout) ? explain_on_opencl(inquiry)
                                                             : explain_by_comparison(inquiry);
  if (const KnownIssue* finding = known.any())
    explanation.note("The case meets a defect of docs/findings.md: " + finding->reason + ".");
  const Frequency frequency = frequency_of(inquiry);
  write_bug_report(folder, inquiry, explanation, frequency, values);
  say("{}\n\nBlame: {}\nKernel: {}\nReport: {}\n", frequency.text(),
      blame_text(inquiry, explanation),
      explanation.kernel.empty() ? "none was located" : explanation.kernel,
      (folder / "report.md").string());
  if (explanation.excerpt) say("Program: {}\n", (folder / "repro.c").string());
  say("{}", privacy_warning(values));
  const fs::path& json = options.reports.json;
  if (json.empty()) return;
  // Inside the folder, the file is published with it.
  const fs::path shown =
      lies_in(json, folder) ? fs::relative(folder, fs::absolute(json).parent_path()) : folder;
  write_file(json, explanation_json(shown, inquiry, explanation, frequency));
}

void require_witnesses(const ExplainOptions& options, const Plan& plan) {
  if (options.witnesses.empty() || plan.targets.empty()) return;
  std::map<std::string, LibraryChoice> by_option;
  for (const BoundTarget& target : plan.targets) by_option[target.choice.option] = target.choice;
  std::vector<LibraryChoice> libraries;
  libraries.reserve(by_option.size());
  for (const auto& entry : by_option) libraries.push_back(entry.second);
  TargetSelection anywhere;
  anywhere.machines = options.plan.targets.machines;
  anywhere.timeout_seconds = options.plan.targets.timeout_seconds;
  const std::vector<DeviceInfo> devices = discover_targets(libraries, anywhere).devices();
  for (const std::string& glob : options.witnesses) {
    if (std::none_of(devices.begin(), devices.end(),
                     [&](auto& d) { return device_matches({glob}, d); }))
      throw InputError("--witness " + glob + " matches no device; `vclcheck devices` lists them");
  }
}

void prefer_recorded_device(const NamedCase& named, std::vector<BoundTarget>& targets) {
  const std::optional<ReproducerOrigin> origin = origin_of(named.table->file);
  std::stable_partition(targets.begin(), targets.end(), [&](const BoundTarget& target) {
    return origin && target.device.id == origin->device;
  });
}

}  // namespace

ExitCode explain_failure(const ExplainOptions& given) {
  auto [plan, report] =
      plan_run(given.plan, select_cases_for(given.cases, given.plan.targets), given.reports);
  require_witnesses(given, plan);
  for (const std::string& problem : report.problems) say("PROBLEM: {}\n", problem);
  if (!plan.cases.empty()) prefer_recorded_device(plan.cases[0], plan.targets);
  const std::optional<Shrunk> smallest = smallest_failure(plan);
  if (!smallest) {
    say("No selected case fails, so there is nothing to explain. --repeat finds a rare failure, "
        "and\n"
        "--no-known-issues runs the cases that a known issue forbids.\n");
    return report.problems.empty() ? ExitCode::NothingChecked : ExitCode::Red;
  }
  say("shrunk to {}: {}\n\n", smallest->failure.named.id,
      smallest->failure.examination.result.reason);
  explain_and_save(plan, *smallest, given);
  return ExitCode::Ok;
}

}  // namespace vclcheck
