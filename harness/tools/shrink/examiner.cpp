#include "harness/tools/shrink/examiner.hpp"

#include "harness/base/interruption.hpp"

namespace vclcheck {

Examiner::Examiner(const BoundTarget& target, Seconds timeout) {
  plan_.targets = {target};
  plan_.timeout = timeout;
  running_ = std::async(std::launch::async, [this] {
    const std::shared_ptr<void> finally(nullptr, [this](void* /*nothing*/) { end(); });
    campaign_.run(*this);
  });
}

Examiner::~Examiner() {
  end();
}

void Examiner::end() {
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
  changed_.notify_all();
}

void Examiner::serve(Lane& lane) {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return has_ended_ || waiting_.valid(); });
    if (has_ended_) return;
    std::exchange(waiting_, {})(lane);
    changed_.notify_all();
  }
}

void Examiner::on_lane(const std::function<void(Lane&)>& work) {
  std::unique_lock lock(mutex_);
  waiting_ = std::packaged_task<void(Lane&)>(work);
  std::future<void> done = waiting_.get_future();
  changed_.notify_all();
  changed_.wait(lock, [&] { return has_ended_ || !waiting_.valid(); });
  if (!has_ended_) return done.get();
  lock.unlock();
  // Only a signal or an error keeps a campaign from starting its lane.
  if (running_.valid()) running_.get();
  throw Interrupted();
}

}  // namespace vclcheck
