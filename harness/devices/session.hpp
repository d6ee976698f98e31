#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "harness/devices/local_target.hpp"
#include "harness/devices/worker.hpp"
#include "reference/judge/judge.hpp"

namespace vclcheck {

/// What a session needs to run a case.
struct Trial {
  std::string case_id;
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Problem> flushed;  ///< As for `judge`; may be null.
  std::shared_ptr<const Request> request;
};

/// One run of one problem, before reruns and known issues have their say.
struct Attempt {
  Status status = Status::Skip;
  std::string reason;
  // Reruns change the two above, and leave these.
  Status symptom = Status::Skip;
  std::string cause;  ///< Of a crash, a timeout or an error.

  std::string output;
  std::optional<Verdict> verdict;
  Timing timing;
  /// The last cases that the same worker had run before, the latest first. Large ones have only
  /// their id.
  std::vector<Trial> predecessors;
};

/// One target, served by one worker at a time. Use it from one thread.
class Session {
 public:
  /// `card` is held while the device works.
  Session(LocalTarget target, Seconds timeout, std::mutex& card)
      : target_(std::move(target)), timeout_(timeout), card_(card) {}

  [[nodiscard]] const LocalTarget& target() const { return target_; }
  /// Why nothing more is run on the device; empty as long as it is in use.
  [[nodiscard]] const std::string& given_up() const { return given_up_; }
  [[nodiscard]] std::string loss_message() const {
    return target_.name() + " was given up after " + given_up_;
  }

  /// Starts a worker if there is none. Throws only Interrupted.
  Attempt attempt(const Trial& trial);
  /// Starts a worker, and says whether it took the device. Throws only Interrupted.
  bool can_start();
  /// For a worker that may have been damaged.
  void discard_worker();
  /// A known hang is no sign of a lost device.
  void excuse_timeout();

 private:
  void start_worker();
  Response exchange(const Request& request);
  void check_canaries();
  void remember(const Trial& trial);
  void evaluate(const Trial& trial, Response response, Attempt& attempt) const;
  void note_trouble();

  LocalTarget target_;
  Seconds timeout_;
  std::mutex& card_;
  std::optional<Worker> worker_;
  std::deque<Trial> history_;
  bool canaries_rejected_ = false;
  int consecutive_troubles_ = 0;
  std::string given_up_;
};

}  // namespace vclcheck
