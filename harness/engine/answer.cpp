#include "harness/engine/answer.hpp"

#include "harness/base/interruptible.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck {
namespace {

/// Judging so little takes less time than starting a thread for it.
bool is_small(const Response& response) {
  constexpr std::size_t kMostBytes = std::size_t{256} << 10U;
  return bytes_of(response.buffers) * (1 + response.other_answers.size()) <= kMostBytes;
}

Attempt attempt_from(const BoundTarget& target, const Trial& trial, Response response) {
  const Request& sent = *trial.request;
  target.binding->receive(*trial.route, sent, response);
  Attempt attempt;
  attempt.timing = response.timing;
  attempt.reason = response.message;
  if (response.outcome == Outcome::Error) attempt.status = Status::Error;
  if (response.outcome == Outcome::Crashed) attempt.status = Status::Crash;
  if (response.signal != 0) attempt.signal = os::signal_name(response.signal);
  // A program has a process of its own, and a compiler says the same each time.
  attempt.needs_no_rerun = response.outcome == Outcome::Unbuildable ||
                           (sent.program && response.outcome != Outcome::Done);
  if (response.outcome != Outcome::Done) return attempt;
  for (const Buffer& buffer : response.buffers) {
    if (trial.keeps_outputs && !is_scratch(sent, buffer)) attempt.outputs.push_back(buffer);
  }
  const bool is_quick = is_small(response);
  auto judging = [trial, answer = std::move(response), device = target.device]() mutable {
    return judge(*trial.problem, *trial.request, std::move(answer), device, trial.flushed.get());
  };
  attempt.verdict =
      is_quick ? judging() : interruptibly("judging " + trial.case_id, std::move(judging));
  attempt.status = status_of(attempt.verdict->kind);
  attempt.reason = attempt.verdict->reason;
  return attempt;
}

}  // namespace

std::size_t bytes_of(const std::vector<Buffer>& buffers) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : buffers) bytes += buffer.size();
  return bytes;
}

Answer::Answer(const BoundTarget& target, const Trial& trial, Response response, std::string output,
               std::launch when)
    : outcome_(response.outcome), output_(std::move(output)) {
  if (is_small(response)) when = std::launch::deferred;
  judged_ = std::async(when, attempt_from, std::cref(target), trial, std::move(response));
}

void Answer::enter_into(Attempt& attempt) {
  Attempt judged = judged_.get();
  judged.output = std::move(output_);
  judged.predecessors = std::move(attempt.predecessors);
  judged.had_company = attempt.had_company;
  attempt = std::move(judged);
}

}  // namespace vclcheck
