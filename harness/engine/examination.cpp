#include "harness/engine/examination.hpp"

#include <fmt/format.h>

#include "harness/engine/admission.hpp"
#include "harness/engine/reruns.hpp"
#include "harness/engine/sanitizers.hpp"
#include "harness/results/baseline.hpp"
#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

void apply_known_issues(Result& result, const Attempt& attempt, const Expectation& expectation,
                        Session& session) {
  // That a case's own result comes and goes does not excuse a crash that others caused.
  const bool is_inherited = result.status == Status::Flaky && attempt.symptom != Status::Fail;
  const KnownIssue* explanation =
      is_inherited || attempt.lost_link ? nullptr : expectation.explaining(symptom_of(result));
  // A case that is known to break its worker is in quarantine.
  if (is_red(result.status) && explanation == nullptr && !attempt.keeps_worker)
    session.discard_worker();
  if (explanation != nullptr && result.status == Status::Timeout) session.excuse_timeout();
  if (!attempt.lost_link) hold_against(expectation, explanation, result);
}

Result blank_result(const PreparedCase& prepared) {
  const Case& c = prepared.named().content;
  Result result;
  result.case_id = prepared.named().id;
  result.op = c.operation->name;
  result.type = name_of(c.type);
  result.seed = prepared.seed();
  result.size = largest_size(c);
  return result;
}

void record(const Attempt& attempt, Result& result) {
  result.status = attempt.status;
  result.reason = attempt.reason;
  result.runs = attempt.runs;
  result.wrong_runs = attempt.wrong_runs;
  if (is_red(attempt.status)) {
    result.diagnosis.output = attempt.output;
    const Symptom symptom = symptom_of(attempt);
    std::tie(result.diagnosis.flaw, result.diagnosis.check, result.diagnosis.signal) =
        std::tie(symptom.flaw, symptom.check, symptom.signal);
  }
  if (!attempt.verdict) return;
  const Measurement& measured = attempt.verdict->measurement;
  result.accuracy.rel_error = measured.rel_error;
  result.accuracy.ratio = measured.ratio;
  result.accuracy.limit = measured.limit;
  result.accuracy.digits = attempt.verdict->digits;
  if (is_red(attempt.status)) result.diagnosis.map = measured.map;
}

/// A processor may trap where an integer quotient is undefined.
void excuse_trap(Result& result, const Problem& problem, ScalarType type) {
  const Check& check = problem.checks.front();
  const std::string& doubt = check.why_waived.empty() ? check.inconclusive : check.why_waived;
  if (!is_integer(type) || doubt.empty() || result.diagnosis.signal != "SIGFPE") return;
  result.status = Status::Inconclusive;
  result.reason = fmt::format("{}, and {}", doubt, result.reason);
}

/// Code that is merely slow is not wrong.
void excuse_slowness(Result& result, const NamedCase& named, Session& session) {
  if (result.status != Status::Timeout || named.table->labels.count(kHugeLabel) == 0) return;
  result.status = Status::Inconclusive;
  result.reason = "this huge case needs a longer --timeout";
  session.excuse_timeout();
}

void hold_against_sanitizer(Examination& examination, const Case& c, const BoundTarget& target) {
  constexpr const char* kUnchecked = "nothing looked for races and stray reads, as ";
  Attempt& attempt = examination.attempt;
  const Trial& trial = examination.trial;
  if (!trial.request->kernel || !attempt.verdict || is_red(attempt.status)) return;
  Result& result = examination.result;
  if (!trial.route->wants_sanitizer) {
    result.unchecked = kUnchecked + trial.route->title + " has sanitize = false";
    return;
  }
  const Sanitized seen = sanitized(trial, target, work_of(c));
  if (seen.finding.empty() && !seen.obstacle.empty()) {
    result.unchecked = fmt::format("{}{} {}", kUnchecked, seen.tool, seen.obstacle);
    return;
  }
  result.sanitizer = seen.tool;
  if (seen.finding.empty()) return;
  attempt.status = attempt.symptom = Status::Fail;
  attempt.reason =
      fmt::format("the result is right here, but {} finds: {}", seen.tool, seen.finding);
  attempt.output = seen.output;
  attempt.keeps_worker = true;
  attempt.verdict->flaw = Flaw::Hazard;
  attempt.verdict->expected = attempt.verdict->actual;
}

/// The sizes on the device, where zeros may go before a buffer.
std::optional<std::string> lack_of_memory_for(const Trial& trial, const Case& c,
                                              const BoundTarget& target) {
  DeviceInfo device = target.device;
  std::vector<std::uint64_t> buffers = trial.problem->converted_bytes;
  for (const Buffer& buffer : trial.request->buffers) buffers.push_back(buffer.size());
  if (!trial.request->kernel || trial.request->kernel->leads.empty())
    return lack_of_memory(buffers, device);
  const double growth = static_cast<double>(c.parameters.count(kPastBytes)) /
                        static_cast<double>(*std::max_element(buffers.begin(), buffers.end()));
  if (device.is_cpu && growth * work_of(c) > kMostWorkOfProcessor) return kTooMuchWork;
  for (const LeadingZeros& lead : trial.request->kernel->leads)
    buffers.push_back(lead.bytes + (1U << 24U));
  if (device.is_cpu || device.integrated)
    device.memory_bytes = std::min(device.memory_bytes, target.launcher->spare_memory());
  return lack_of_memory(buffers, device);
}

std::string input_hash_of(const Problem& problem) {
  return fmt::format("{:016x}", problem.input_hash);
}

/// It shares the buffers' bytes.
std::shared_ptr<const Request> with_timed_runs(const std::shared_ptr<const Request>& request,
                                               std::uint64_t runs) {
  Request timed{request->call, {}, runs, request->kernel, request->program};
  for (const Buffer& buffer : request->buffers) {
    timed.buffers.push_back({buffer.name, buffer.type, buffer.placement, {}, [request, &buffer] {
                               return buffer.content();
                             }});
  }
  return std::make_shared<const Request>(std::move(timed));
}

/// Gives the examination its trial, or else says why the case is not sent.
std::optional<std::string> set_up(Examination& examination, const PreparedCase& prepared,
                                  const BoundTarget& target, const Rules& rules,
                                  const std::string& given_up) {
  const Route admitted = admission(prepared.named(), target, rules.excuses);
  examination.result.not_offered = admitted.is_absent;
  if (!admitted.is_absent && !given_up.empty())
    return "not run: the device was given up after " + given_up;
  if (!admitted.layout) return admitted.lack;
  Trial& trial = examination.trial = prepared.trial(target, admitted);
  examination.result.not_offered = !trial.request;
  if (!trial.request) return trial.misfit;
  examination.result.input_hash = input_hash_of(*trial.problem);
  if (rules.timed_runs > 0) trial.request = with_timed_runs(trial.request, rules.timed_runs);
  trial.keeps_outputs = rules.repeat > 1 && (rules.same_bits || !admitted.order_varies);
  return lack_of_memory_for(trial, prepared.named().content, target);
}

}  // namespace

Result result_of(const PreparedCase& prepared, const Problem& problem, const Verdict& verdict) {
  Attempt attempt;
  attempt.status = status_of(verdict.kind);
  attempt.reason = verdict.reason;
  attempt.verdict = verdict;
  Result result = blank_result(prepared);
  result.input_hash = input_hash_of(problem);
  record(attempt, result);
  return result;
}

Briefing::Briefing(const PreparedCase& prepared, const BoundTarget& target, const Rules& rules,
                   const std::string& given_up)
    : named(prepared.named()), examination{blank_result(prepared), {}, {}} {
  if (const auto skipped = set_up(examination, prepared, target, rules, given_up)) {
    examination.result.reason = *skipped;
    return;
  }
  Subject& asked = subject.emplace(named.content, prepared.seed(), examination.trial.problem.get());
  examination.result.traits = asked.traits();
  const Expectation& known = expectation.emplace(rules.excuses.of(named), named.id, asked, target);
  // A finding that does not excuse the case still tells what it may do.
  may_damage =
      known.allows_for(Status::Crash) ||
      Expectation(rules.excuses.findings(), named.id, asked, target).allows_for(Status::Crash);
  needs_quarantine = may_damage || known.allows_for(Status::Error);
  asked.forget_inputs();
}

Examination examine(Briefing briefing, Session& session, const Rules& rules) {
  Examination& examination = briefing.examination;
  if (!briefing.is_to_run()) return std::move(examination);
  Result& result = examination.result;
  const Subject& subject = briefing.subject.value();
  const Expectation& expectation = briefing.expectation.value();
  const auto start = std::chrono::steady_clock::now();
  if (briefing.needs_quarantine) session.enter_quarantine();
  examination.attempt = attempt_repeatedly(examination.trial, session, rules, expectation);
  if (const auto chosen = rules.sanitized.find(session.target().name());
      chosen != rules.sanitized.end() && chosen->second.count(result.case_id) != 0)
    hold_against_sanitizer(examination, briefing.named.content, session.target());
  record(examination.attempt, result);
  excuse_slowness(result, briefing.named, session);
  if (result.status == Status::Crash)
    excuse_trap(result, *examination.trial.problem, briefing.named.content.type);
  if (const std::string& title = examination.trial.route->title;
      !title.empty() && is_red(result.status) && !examination.attempt.lost_link)
    result.reason = title + ": " + result.reason;
  apply_known_issues(result, examination.attempt, expectation, session);
  if (briefing.needs_quarantine)
    session.leave_quarantine(briefing.may_damage || examination.attempt.status == Status::Error);
  if (is_red(result.status) && !examination.attempt.lost_link) {
    result.diagnosis.finding = finding_for(rules.excuses.findings(), result.case_id, subject,
                                           session.target(), symptom_of(result));
  }
  if (!is_passed(result.status)) result.traits = subject.traits();
  result.seconds =
      std::round(Seconds(std::chrono::steady_clock::now() - start).count() * 1e5) / 1e5;
  return std::move(examination);
}

}  // namespace vclcheck
