#pragma once

#include <condition_variable>
#include <deque>

#include "harness/engine/campaign.hpp"

namespace vclcheck {

struct ReadyCase {
  ReadyCase(const NamedCase& named, std::uint64_t seed) : prepared(named, seed) {}

  PreparedCase prepared;
  std::map<std::size_t, Briefing>
      briefings;  ///< For the targets that take it; each only for its lane.
};

/// Of requests. With its references, a case may take eight times as much of the host's memory.
std::uint64_t most_bytes_in_flight();

/// The cases in flight. They enter in order, and leave when every target has passed them.
class Window {
 public:
  /// A case enters only while there are fewer than `most_cases`.
  Window(const Campaign& campaign, const Shift& shift, std::size_t most_cases);

  /// Waits until a further case of `bytes` may be prepared; false if the campaign has stopped.
  bool reserve(std::uint64_t bytes);
  void fill(std::size_t position, std::unique_ptr<ReadyCase> ready);

  /// Waits for the target's case, which lives until `pass`. Null if the campaign has stopped.
  ReadyCase* take(std::size_t target);
  /// The target's trials after that one, up to the first that is not ready or needs a quarantine.
  std::vector<Trial> peek(std::size_t target, std::size_t most);
  void pass(std::size_t target);

 private:
  struct Place {
    std::unique_ptr<ReadyCase> ready;
    std::uint64_t bytes;
  };

  template <typename Ready>
  bool wait(std::unique_lock<std::mutex>& lock, std::condition_variable& changed, Ready ready);

  const Campaign& campaign_;
  std::size_t most_cases_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable filled_;
  std::deque<Place> places_;
  std::map<std::size_t, std::size_t> next_;  ///< By target.
  std::size_t first_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace vclcheck
