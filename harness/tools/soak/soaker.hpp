#pragma once

#include "harness/engine/campaign.hpp"
#include "harness/tools/soak/budget.hpp"
#include "harness/tools/soak/phase.hpp"

namespace vclcheck {

struct SoakPlan {
  Seconds duration;
  Seconds timeout;
  std::uint64_t seed;
};

/// Loads one target. Its calls throw only Interrupted, and must all come from one thread.
class Soaker {
 public:
  using Clock = std::chrono::steady_clock;

  Soaker(const Lane& lane, const Budget& budget, const SoakPlan& plan)
      : lane_(lane), target_(lane.target()), wish_(budget), budget_(budget.bytes), plan_(plan) {}

  /// Verifies each load's first results, and takes the memory.
  void prepare();
  /// Gives each phase turns, at least one, until the time is up.
  void run(Clock::time_point start);

  /// Also after an interruption.
  [[nodiscard]] std::vector<Result> results();
  /// Says so if the device gave much less memory than it should have.
  [[nodiscard]] std::string shortfall() const;

 private:
  [[nodiscard]] double now() const;
  [[nodiscard]] bool got_too_little() const;
  Bytes ask(const Request& request);
  template <typename Step>
  void try_for(Phase& phase, Step step);
  void record_news(Phase& phase);
  void record_bad_news();
  void start_worker();
  void fit_budget();
  void set_up_device();

  void load(Phase& phase);
  void take_memory();
  void burst(Phase& phase, double seconds);
  void take_turn(Phase& phase, double seconds);

  const Lane& lane_;
  const BoundTarget& target_;
  Budget wish_;
  std::uint64_t budget_;
  bool knows_free_memory_ = false;
  SoakPlan plan_;
  std::size_t block_bytes_ = 0;
  std::vector<Phase> phases_;
  std::unique_ptr<Worker> worker_;
  std::size_t blocks_ = 0;
  Holding holding_;
  int breakdowns_ = 0;
  std::optional<Clock::time_point> start_;
};

}  // namespace vclcheck
