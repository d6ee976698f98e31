#pragma once

#include <atomic>

#include "harness/engine/plan.hpp"
#include "harness/engine/recorder.hpp"
#include "harness/engine/shifts.hpp"

namespace vclcheck {

class Campaign;

/// One target's part in a campaign. It has a thread of its own.
struct Lane {
  Campaign& campaign;
  std::size_t index;        ///< Of the target, in the plan and in the report.
  std::shared_mutex& card;  ///< Shared by the lanes on the same hardware.
  Session session;

  [[nodiscard]] const BoundTarget& target() const { return session.target(); }
  [[nodiscard]] Examination examine(const PreparedCase& prepared, const Rules& rules);
  [[nodiscard]] Examination examine(Briefing briefing, const Rules& rules);
};

/// Gives the lanes their work. A call may throw Interrupted.
class CaseSource {
 public:
  virtual ~CaseSource() = default;

  /// Before the lanes of one of so many shifts start.
  virtual void begin(const Shift& /*shift*/, std::size_t /*shifts*/) {}
  virtual void serve(Lane& lane) = 0;
  /// Runs beside the lanes.
  virtual void lead(Campaign& /*campaign*/) {}
};

/// The one executor. Targets work at the same time, unless their card serves only one process.
class Campaign {
 public:
  explicit Campaign(const Plan& plan, Report started = {})
      : plan_(plan), recorder_(std::move(started)) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Recorder& recorder() { return recorder_; }

  /// Returns early after `stop` or a signal. A device that was given up becomes a problem.
  void run(CaseSource& source);
  void stop() { stopped_ = true; }
  [[nodiscard]] bool goes_on() const;

 private:
  void run_shift(const Shift& shift, CaseSource& source);
  template <typename Work>
  void guarded(Work work);

  const Plan& plan_;
  Recorder recorder_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace vclcheck
