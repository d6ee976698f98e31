#include "harness/devices/session.hpp"

namespace vclcheck {
namespace {

constexpr int kMostTroubles = 3;
constexpr std::size_t kRememberedCases = 10;

Status status_of(Verdict::Kind kind) {
  if (kind == Verdict::Kind::Pass) return Status::Pass;
  return kind == Verdict::Kind::Fail ? Status::Fail : Status::Inconclusive;
}

}  // namespace

Response Session::exchange(const Request& request) {
  const std::lock_guard lock(card_);
  return worker_.value().exchange(request, timeout_ * static_cast<double>(1 + request.timed_runs));
}

void Session::start_worker() {
  worker_.emplace(device_.backend, std::vector<std::string>{"serve", device_.id});
  const Inventory served = worker_->inventory(timeout_);
  if (served.devices.size() != 1 || served.devices[0].id != device_.id) {
    throw WorkerFailure(Status::Error, "the worker serves another device", worker_->take_output());
  }
  if (!canaries_rejected_) check_canaries();
}

void Session::check_canaries() {
  for (const bool exact : {true, false}) {
    const Problem problem = canary(exact);
    Response response = exchange(problem.request);
    if (response.outcome != Outcome::Done) {
      throw WorkerFailure(Status::Error, response.message, worker_.value().take_output());
    }
    if (judge(problem, std::move(response), device_).kind != Verdict::Kind::Fail) {
      given_up_ = "the canary, a deliberately wrong result, was not rejected";
      throw WorkerFailure(Status::Error, given_up_, worker_.value().take_output());
    }
  }
  canaries_rejected_ = true;
}

Attempt Session::attempt(const std::string& case_id, const Problem& problem,
                         const Problem* flushed) {
  Attempt attempt;
  attempt.predecessors = {history_.begin(), history_.end()};
  bool is_starting = !worker_;
  try {
    if (is_starting) start_worker();
    is_starting = false;
    Response response = exchange(problem.request);
    consecutive_troubles_ = 0;
    history_.push_front(case_id);
    history_.resize(std::min(history_.size(), kRememberedCases));
    attempt.output = worker_.value().take_output();
    attempt.timing = response.timing;
    attempt.reason = response.message;
    if (response.outcome == Outcome::Error) attempt.status = Status::Error;
    if (response.outcome != Outcome::Done) return attempt;
    attempt.verdict = judge(problem, std::move(response), device_, flushed);
    attempt.status = status_of(attempt.verdict->kind);
    attempt.reason = attempt.verdict->reason;
  } catch (const WorkerFailure& failure) {
    attempt.status = failure.status;
    attempt.reason = std::string(is_starting ? "while starting, " : "") + failure.what();
    attempt.output = failure.output;
    discard_worker();
    if (is_starting || failure.status == Status::Timeout) {
      note_trouble();
    } else {
      consecutive_troubles_ = 0;
    }
  }
  return attempt;
}

void Session::discard_worker() {
  worker_.reset();
  history_.clear();
}

void Session::note_trouble() {
  if (++consecutive_troubles_ == kMostTroubles && given_up_.empty()) {
    given_up_ = "three consecutive timeouts or failed restarts";
  }
}

void Session::excuse_timeout() {
  if (consecutive_troubles_ == kMostTroubles) given_up_.clear();
  consecutive_troubles_ = std::max(consecutive_troubles_ - 1, 0);
}

}  // namespace vclcheck
