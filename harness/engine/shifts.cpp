#include "harness/engine/shifts.hpp"

#include <future>
#include <map>

#include "harness/engine/session.hpp"

namespace vclcheck {
namespace {

std::vector<Shift> shifts_on_one_card(Shift waiting, const std::vector<BoundTarget>& targets,
                                      Seconds timeout) {
  std::vector<Shift> shifts;
  while (waiting.size() > 1 && !targets[waiting.front()].device.is_cpu) {
    Shift& shift = shifts.emplace_back();
    std::shared_mutex card;
    std::deque<Session> sessions;
    bool is_held = false;
    for (const std::size_t target : std::exchange(waiting, {})) {
      const bool started = sessions.emplace_back(targets[target], timeout, card).can_start();
      // One that fails on a free card has a fault of its own, which the run will report.
      (started || !is_held ? shift : waiting).push_back(target);
      is_held = is_held || started;
    }
  }
  if (!waiting.empty()) shifts.push_back(waiting);
  return shifts;
}

}  // namespace

std::vector<Shift> in_shifts(const std::vector<BoundTarget>& targets, Seconds timeout) {
  std::map<std::string, Shift> cards;
  for (std::size_t i = 0; i < targets.size(); ++i) cards[targets[i].card()].push_back(i);
  std::vector<std::future<std::vector<Shift>>> trials;
  trials.reserve(cards.size());
  for (const auto& card : cards) {
    trials.push_back(std::async(std::launch::async, shifts_on_one_card, card.second,
                                std::cref(targets), timeout));
  }
  std::vector<Shift> shifts;
  for (auto& trial : trials) {
    const std::vector<Shift> of_card = trial.get();
    shifts.resize(std::max(shifts.size(), of_card.size()));
    for (std::size_t i = 0; i < of_card.size(); ++i) {
      shifts[i].insert(shifts[i].end(), of_card[i].begin(), of_card[i].end());
    }
  }
  for (Shift& shift : shifts) std::sort(shift.begin(), shift.end());
  return shifts;
}

}  // namespace vclcheck
