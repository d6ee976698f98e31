#include "harness/engine/window.hpp"

#include "harness/targets/host_memory.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {

std::uint64_t most_bytes_in_flight() {
  static const std::uint64_t least = (std::uint64_t{32} << 20U) * fast::core_count();
  static const std::uint64_t most = std::clamp(spare_host_memory() / 64, least, 4 * least);
  return most;
}

Window::Window(const Campaign& campaign, const Shift& shift, std::size_t most_cases)
    : campaign_(campaign), most_cases_(most_cases) {
  for (const std::size_t target : shift) next_[target] = 0;
}

template <typename Ready>
bool Window::wait(std::unique_lock<std::mutex>& lock, std::condition_variable& changed,
                  Ready ready) {
  while (campaign_.goes_on()) {
    if (ready()) return true;
    changed.wait_for(lock, std::chrono::milliseconds(50));
  }
  return false;
}

bool Window::reserve(std::uint64_t bytes) {
  const std::uint64_t most_bytes = most_bytes_in_flight();
  std::unique_lock lock(mutex_);
  const bool has_room = wait(lock, room_, [&] {
    return places_.size() < most_cases_ && (places_.size() < 2 || bytes_ + bytes <= most_bytes);
  });
  if (!has_room) return false;
  places_.push_back({nullptr, bytes});
  bytes_ += bytes;
  return true;
}

void Window::fill(std::size_t position, std::unique_ptr<ReadyCase> ready) {
  std::uint64_t bytes = 0;  // Of a sparse matrix, they were not known before.
  for (const auto& entry : ready->briefings) {
    if (const auto& request = entry.second.examination.trial.request)
      bytes = std::max<std::uint64_t>(bytes, bytes_of(request->buffers));
  }
  const std::lock_guard lock(mutex_);
  Place& place = places_[position - first_];
  bytes_ += bytes - place.bytes;
  place = {std::move(ready), bytes};
  filled_.notify_all();
}

ReadyCase* Window::take(std::size_t target) {
  std::unique_lock lock(mutex_);
  const std::size_t position = next_.at(target);
  const bool is_there = wait(lock, filled_, [&] {
    return position < first_ + places_.size() && places_[position - first_].ready;
  });
  return is_there ? places_[position - first_].ready.get() : nullptr;
}

std::vector<Trial> Window::peek(std::size_t target, std::size_t most) {
  std::vector<Trial> trials;
  const std::lock_guard lock(mutex_);
  for (std::size_t i = next_.at(target) + 1 - first_; i < places_.size() && places_[i].ready; ++i) {
    const std::map<std::size_t, Briefing>& briefings = places_[i].ready->briefings;
    const auto found = briefings.find(target);
    if (found == briefings.end() || !found->second.is_to_run()) continue;
    if (found->second.needs_quarantine || trials.size() == most) break;
    trials.push_back(found->second.examination.trial);
  }
  return trials;
}

void Window::pass(std::size_t target) {
  std::unique_ptr<ReadyCase> freed_after_the_lock;
  const std::lock_guard lock(mutex_);
  ++next_.at(target);
  if (std::any_of(next_.begin(), next_.end(), [&](auto& next) { return next.second == first_; }))
    return;
  bytes_ -= places_.front().bytes;
  freed_after_the_lock = std::move(places_.front().ready);
  places_.pop_front();
  ++first_;
  room_.notify_one();
}

}  // namespace vclcheck
