#pragma once

#include <deque>
#include <future>
#include <set>

#include "harness/base/task_queue.hpp"
#include "harness/engine/answer.hpp"
#include "harness/targets/worker.hpp"

namespace vclcheck {

/// A worker, with what it has run and what it is running.
class Post {
 public:
  explicit Post(std::unique_ptr<Worker> worker);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post();

  /// Not while it is busy.
  [[nodiscard]] Worker& worker() { return *worker_; }

  /// The last cases that it ran, the latest first. Large ones have only their id.
  [[nodiscard]] std::vector<Trial> history() const { return {history_.begin(), history_.end()}; }
  void remember(const Trial& trial);

  using Exchange = std::function<Answer(Worker&, const Trial&)>;

  /// Runs `exchange` on the post's thread, after those that were begun before it. The post is busy
  /// until all are collected.
  void begin(const Trial& trial, Exchange exchange);
  [[nodiscard]] bool is_busy() const { return !begun_.empty(); }
  [[nodiscard]] std::size_t begun() const { return begun_.size(); }
  /// What the worker has yet to answer, in bytes that take as long to move.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  [[nodiscard]] bool has_begun(const Trial& trial) const {
    return begun_requests_.count(trial.request.get()) != 0;
  }
  /// Whether it is the next to be collected.
  [[nodiscard]] bool is_busy_with(const Trial& trial) const {
    return is_busy() && begun_.front().request == trial.request;
  }
  /// Throws what `exchange` did.
  Answer collect();

  /// For a linked worker, which gets the `following` trials at once, so that it never waits for the
  /// link.
  Response exchange_in_line(const Trial& trial, const std::vector<Trial>& following,
                            Seconds timeout);
  [[nodiscard]] bool has_line() const { return !line_.empty(); }
  [[nodiscard]] bool is_next_in_line(const Trial& trial) const {
    return has_line() && line_.front() == trial.request;
  }

  std::size_t small_trials = 0;
  bool is_suspect = false;  ///< An earlier case may have damaged the worker.

 private:
  struct Begun {
    std::shared_ptr<const Request> request;
    std::future<Answer> answer;
  };

  std::unique_ptr<Worker> worker_;
  std::deque<Trial> history_;
  std::deque<Begun> begun_;
  std::set<const Request*> begun_requests_;
  std::atomic<std::size_t> backlog_ = 0;
  std::exception_ptr failure_;                       ///< Only the post's thread uses it.
  std::deque<std::shared_ptr<const Request>> line_;  ///< Sent, and not yet answered.
  std::optional<TaskQueue> exchanges_;
};

}  // namespace vclcheck
