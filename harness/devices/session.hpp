#pragma once

#include <deque>
#include <mutex>

#include "harness/devices/worker.hpp"
#include "reference/judge.hpp"

namespace vclcheck {

/// One run of one problem, before reruns and known issues have their say.
struct Attempt {
  Status status = Status::Skip;
  std::string reason;
  std::string output;
  std::optional<Verdict> verdict;
  Timing timing;
  /// The last cases that the same worker had run before, the latest first.
  std::vector<std::string> predecessors;
};

/// One device, served by one worker at a time. Use it from one thread.
class Session {
 public:
  /// `card` is held while the device works.
  Session(DeviceInfo device, Seconds timeout, std::mutex& card)
      : device_(std::move(device)), timeout_(timeout), card_(card) {}

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  /// Why nothing more is run on the device; empty as long as it is in use.
  [[nodiscard]] const std::string& given_up() const { return given_up_; }
  [[nodiscard]] std::string loss_message() const {
    return device().id + " was given up after " + given_up_;
  }

  /// Starts a worker if there is none; `flushed` is as for `judge`. Throws only Interrupted.
  Attempt attempt(const std::string& case_id, const Problem& problem, const Problem* flushed);
  /// For a worker that may have been damaged.
  void discard_worker();
  /// A known hang is no sign of a lost device.
  void excuse_timeout();

 private:
  void start_worker();
  Response exchange(const Request& request);
  void check_canaries();
  void note_trouble();

  DeviceInfo device_;
  Seconds timeout_;
  std::mutex& card_;
  std::optional<Worker> worker_;
  std::deque<std::string> history_;
  bool canaries_rejected_ = false;
  int consecutive_troubles_ = 0;
  std::string given_up_;
};

}  // namespace vclcheck
