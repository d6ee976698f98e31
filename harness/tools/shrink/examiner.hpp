#pragma once

#include <condition_variable>
#include <future>

#include "harness/engine/campaign.hpp"

namespace vclcheck {

/// A campaign on one target, for a caller that chooses each case by what became of the last.
/// Its worker ends with it.
class Examiner final : private CaseSource {
 public:
  Examiner(const BoundTarget& target, Seconds timeout);
  Examiner(const Examiner&) = delete;
  Examiner& operator=(const Examiner&) = delete;
  ~Examiner() override;

  /// Waits until the lane has done the work. Throws what that throws, or Interrupted.
  void on_lane(const std::function<void(Lane&)>& work);

 private:
  void serve(Lane& lane) override;
  void end();

  Plan plan_;
  Campaign campaign_{plan_};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::packaged_task<void(Lane&)> waiting_;
  bool has_ended_ = false;
  std::future<void> running_;  ///< Comes last, so that the others outlive the campaign's threads.
};

}  // namespace vclcheck
