#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

namespace vclcheck {

/// A thread that runs tasks in order. They must not throw. Those that have not started when the
/// queue ends are dropped.
class TaskQueue {
 public:
  TaskQueue() : thread_([this] { work(); }) {}
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;
  ~TaskQueue() {
    change([&] { is_ending_ = true; });
    thread_.join();
  }

  void add(std::function<void()> task) {
    change([&] { tasks_.push_back(std::move(task)); });
  }

 private:
  template <typename Change>
  void change(Change make) {
    const std::lock_guard lock(mutex_);
    make();
    changed_.notify_one();
  }

  std::function<void()> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_ending_ || !tasks_.empty(); });
    if (is_ending_) return nullptr;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  void work() {
    while (const std::function<void()> task = next()) task();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace vclcheck
