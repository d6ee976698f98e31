#pragma once

#include <atomic>
#include "harness/base/status.hpp"
#include "harness/targets/launcher.hpp"

namespace vclcheck {

using Seconds = std::chrono::duration<double>;

/// A worker crashed, hung or talked nonsense.
struct WorkerFailure : std::runtime_error {
  WorkerFailure(Status how, const std::string& message, std::string printed,
                std::string killer = "")
      : std::runtime_error(message),
        status(how),
        output(std::move(printed)),
        signal(std::move(killer)) {}
  Status status;
  std::string output;
  std::string signal;
  bool is_of_link = false;
};

/// Hears of the steps of a worker that runs under the recorder.
class StepObserver {
 public:
  virtual ~StepObserver() = default;
  virtual Ruling begin(Step step) = 0;
  /// Follows unless the ruling had an end.
  virtual void end(StepEnd end) = 0;
};

/// A running worker program. Its calls throw WorkerFailure or Interrupted, and then it is spent.
/// It must not outlive the thread that started it.
class Worker : private Stream {
 public:
  explicit Worker(const Launch& launch, StepObserver* observer = nullptr,
                  const Launcher& launcher = local_launcher());

  Inventory inventory(Seconds timeout);
  Response exchange(const Request& request, Seconds timeout);
  /// For a linked worker, which can take requests before it has answered. A failure shows only in
  /// the `response_to` that it strikes.
  void send_ahead(const Request& request, Seconds timeout);
  /// In the order in which they were sent.
  Response response_to(const Request& request, Seconds timeout);
  StepEnd replay(const Step& step, Seconds timeout);
  /// What it printed since the last call; of a flood, the start and the end.
  std::string take_output();

  /// Lets it end, for a tool around it that reports only then. Gives what `take_output` does.
  std::string last_words(Seconds timeout);

  /// Whether an earlier run has used it.
  [[nodiscard]] bool is_inherited() const { return !process_->greeting.empty(); }
  /// Offers it to a later run, if its launcher keeps workers. It is then spent.
  void keep() { process_->keep(is_inherited() ? process_->greeting : greeting_); }
  /// Makes a call on another thread throw Interrupted.
  void abandon() { is_abandoned_ = true; }

 private:
  template <typename Talk>
  auto within(Seconds timeout, Talk talk);
  template <typename Message>
  Message answer(std::uint64_t max_bytes);
  void read(void* data, std::size_t size) override;
  void write(const void* data, std::size_t size) override;
  void wait_for(short events);
  void collect_output();
  void await_end_of_case();
  [[noreturn]] void lose_link(const std::string& why);
  Response received_for(const Request& request);

  StepObserver* observer_;
  std::string link_;  ///< Empty on this machine.
  std::unique_ptr<Launched> process_;
  std::chrono::time_point<std::chrono::steady_clock, Seconds> deadline_;
  std::string greeting_;
  std::atomic<bool> is_abandoned_ = false;
  bool takes_requests_ = true;
  bool printed_is_open_ = true;
  bool has_seen_end_of_case_ = false;  ///< What is printed after that belongs to the next one.
  std::string output_;
  std::size_t omitted_ = 0;
};

}  // namespace vclcheck
