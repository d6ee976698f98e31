#include "harness/run/examination.hpp"

#include <fmt/format.h>

#include <numeric>

#include "harness/run/reruns.hpp"
#include "reference/operation.hpp"

namespace vclcheck {
namespace {

std::optional<std::string> lack_of_memory(const std::vector<std::uint64_t>& buffers,
                                          const DeviceInfo& device) {
  const auto mib = [](std::uint64_t bytes) { return static_cast<double>(bytes) / (1U << 20U); };
  const std::uint64_t total = std::accumulate(buffers.begin(), buffers.end(), std::uint64_t{0});
  const std::uint64_t largest =
      buffers.empty() ? 0 : *std::max_element(buffers.begin(), buffers.end());
  if (device.max_buffer_bytes > 0 && largest > device.max_buffer_bytes) {
    return fmt::format(
        "too large for the device's memory: one buffer needs {:.1f} MiB, and it allows {:.1f} MiB",
        mib(largest), mib(device.max_buffer_bytes));
  }
  // ViennaCL makes temporaries as large as an operand.
  if (device.memory_bytes > 0 && total + largest > device.memory_bytes) {
    return fmt::format(
        "too large for the device's memory: the case needs {:.1f} MiB, and it has {:.1f} MiB",
        mib(total + largest), mib(device.memory_bytes));
  }
  return std::nullopt;
}

bool involves(const Case& c, ScalarType type) {
  const auto target = c.parameters.values.find("to");
  return component_of(c.type) == type ||
         (target != c.parameters.values.end() && text_of(target->second) == name_of(type));
}

Trial trial_of(const PreparedCase& prepared, const DeviceInfo& device) {
  const bool may_flush = prepared.problem().has_f32_denormals && !device.f32_denormals;
  return {prepared.named().id, prepared.shared_problem(Denormals::Kept),
          may_flush ? prepared.shared_problem(Denormals::Flushed) : nullptr};
}

void apply_known_issues(Result& result, Status symptom, const Expectation& expectation,
                        Session& session) {
  // That a case's own result comes and goes does not excuse a crash that others caused.
  const bool is_inherited = result.status == Status::Flaky && symptom != Status::Fail;
  const KnownIssue* explanation = is_inherited ? nullptr : expectation.explaining(result.status);
  // An issue that can crash may damage its worker even when it passes; a mere wrong result does
  // not.
  const bool is_harmless = explanation != nullptr && result.status == Status::Fail;
  if (expectation.explaining(Status::Crash) != nullptr || (is_red(result.status) && !is_harmless)) {
    session.discard_worker();
  }
  if (explanation != nullptr) {
    if (result.status == Status::Timeout) session.excuse_timeout();
    result.reason = fmt::format("known issue: {}; {}: {}", explanation->reason,
                                name_of(result.status), result.reason);
    result.status = Status::Xfail;
  } else if (const KnownIssue* listed = expectation.any();
             listed != nullptr && is_red(result.status)) {
    result.reason +=
        fmt::format("; it is a known issue only as {}", name_of(listed->statuses.at(0)));
  } else if (listed != nullptr && result.status == Status::Pass &&
             expectation.explaining(Status::Flaky) == nullptr) {
    result.status = Status::Xpass;
    result.reason = "passed, but is listed as a known issue: " + listed->reason;
  }
}

Result blank_result(const PreparedCase& prepared) {
  const Case& c = prepared.named().content;
  Result result;
  result.case_id = prepared.named().id;
  result.op = c.operation->name;
  result.type = name_of(c.type);
  result.seed = prepared.seed();
  for (const char* name : {"m", "n", "k"}) {
    if (c.parameters.has(name)) result.size = std::max(result.size, c.parameters.count(name));
  }
  return result;
}

void record(const Attempt& attempt, Result& result) {
  result.status = attempt.status;
  result.reason = attempt.reason;
  if (is_red(attempt.status)) result.output = attempt.output;
  if (!attempt.verdict) return;
  const Measurement& measured = attempt.verdict->measurement;
  result.rel_error = measured.rel_error;
  result.ratio = measured.ratio;
  result.limit = measured.limit;
  result.digits = attempt.verdict->digits;
  if (is_red(attempt.status)) result.map = measured.map;
}

}  // namespace

std::optional<std::string> reason_to_skip(const NamedCase& named, const DeviceInfo& device,
                                          const Rules& rules) {
  if (involves(named.content, ScalarType::F64) && !device.fp64) return "the device has no fp64";
  if (involves(named.content, ScalarType::I64) && !device.int64) {
    return "the device has no 64-bit integers";
  }
  if (const KnownIssue* issue = Expectation(rules.known_issues, named.id, device).forbidding()) {
    return "not run, as a known issue: " + issue->reason;
  }
  return lack_of_memory(planned_buffer_bytes(named.content), device);
}

Examination examine(const PreparedCase& prepared, Session& session, const Rules& rules) {
  Examination examination{blank_result(prepared), {}};
  Result& result = examination.result;
  std::optional<std::string> skipped = reason_to_skip(prepared.named(), session.device(), rules);
  if (!session.given_up().empty())
    skipped = "not run: the device was given up after " + session.given_up();
  if (!skipped) {
    const Problem& problem = prepared.problem();
    result.input_hash = fmt::format("{:016x}", problem.input_hash);
    std::vector<std::uint64_t> buffers = problem.converted_bytes;
    for (const Buffer& buffer : problem.request.buffers) buffers.push_back(buffer.bytes.size());
    skipped = lack_of_memory(buffers, session.device());
  }
  if (skipped) {
    result.reason = *skipped;
    return examination;
  }
  const auto start = std::chrono::steady_clock::now();
  const Expectation expectation(rules.known_issues, result.case_id, session.device());
  examination.attempt =
      attempt_repeatedly(trial_of(prepared, session.device()), session, rules.repeat, expectation);
  record(examination.attempt, result);
  apply_known_issues(result, examination.attempt.symptom, expectation, session);
  result.seconds =
      std::round(Seconds(std::chrono::steady_clock::now() - start).count() * 1e5) / 1e5;
  return examination;
}

}  // namespace vclcheck
