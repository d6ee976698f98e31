#include "harness/engine/listed_cases.hpp"

#include <future>
#include <numeric>

#include "harness/base/interruption.hpp"
#include "harness/engine/admission.hpp"
#include "harness/engine/window.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kMostCasesAhead = 256;
constexpr std::size_t kMostCasesInLine = 64;
constexpr std::size_t kCasesWorthSpares = 5000;

class ListedCases final : public CaseSource {
 public:
  ListedCases(Campaign& campaign, const Visit& visit, Pace pace)
      : campaign_(campaign),
        plan_(campaign.plan()),
        visit_(visit),
        pace_(pace),
        given_up_(plan_.targets.size()) {}

  void begin(const Shift& shift, std::size_t /*shifts*/) override {
    shift_ = shift;
    window_.emplace(campaign_, shift, pace_ == Pace::Ahead ? kMostCasesAhead : 1);
    reserved_ = 0;
  }

  void lead(Campaign& /*campaign*/) override {
    // The lanes need cores too, and so do their workers.
    const std::size_t cores = pace_ == Pace::Ahead ? fast::core_count() / 2 : 1;
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(cores, plan_.cases.size()))
      helpers.push_back(std::async(std::launch::async, [this] { prepare_cases(); }));
    prepare_cases();
    for (std::future<void>& helper : helpers) helper.get();
  }

  void serve(Lane& lane) override {
    if (pace_ == Pace::Ahead && !plan_.cases.empty() &&
        admission(plan_.cases.front(), lane.target(), plan_.rules.excuses).layout)
      lane.session.launch_ahead(workers_for(lane.target()),
                                plan_.cases.size() >= kCasesWorthSpares);
    for (std::size_t done = 0; done < plan_.cases.size(); ++done) {
      ReadyCase* const ready = window_->take(lane.index);
      if (ready == nullptr) return;
      try {
        std::unique_lock turn(turn_, std::defer_lock);
        if (pace_ == Pace::InStep) turn.lock();
        if (!is_left_out(ready->prepared.named(), lane.target()))
          visit_(lane, ready->prepared, examined(*ready, lane));
      } catch (const InputError& error) {
        campaign_.recorder().add_bad_case(error.what());
      }
      given_up_[lane.index] = !lane.session.given_up().empty();
      window_->pass(lane.index);
    }
  }

 private:
  struct Order {
    std::size_t position;
    std::vector<std::size_t> takers{};
  };

  /// This machine's CPU has no time to spare while the host judges.
  [[nodiscard]] bool works_ahead(const BoundTarget& target) const {
    return (!target.device.is_cpu || target.launcher->is_linked()) && plan_.rules.repeat == 1 &&
           plan_.workers != 1;
  }

  /// With small cases, a card mostly waits for its worker to move operands. Each further worker
  /// costs a start, some cores and the memory of a context.
  [[nodiscard]] std::size_t workers_for(const BoundTarget& target) const {
    constexpr std::uint64_t kAmpleMemory = std::uint64_t{8} << 30U;
    constexpr std::size_t kCoresEach = 4;
    constexpr std::size_t kCasesEach = 16;
    constexpr std::size_t kMost = 4;
    const DeviceInfo& device = target.device;
    if (!works_ahead(target) || target.launcher->is_linked()) return 1;
    if (plan_.workers != 0) return plan_.workers;
    if (device.integrated || device.memory_bytes < kAmpleMemory) return 1;
    return std::clamp<std::size_t>(
        std::min(fast::core_count() / shift_.size() / kCoresEach, plan_.cases.size() / kCasesEach),
        1, kMost);
  }

  /// Results are taken in order, so the other workers need enough to do while one has a slow case.
  [[nodiscard]] std::size_t cases_ahead_for(const BoundTarget& target) const {
    return target.launcher->is_linked() || workers_for(target) > 1 ? kMostCasesInLine : 1;
  }

  Examination examined(ReadyCase& ready, Lane& lane) {
    const auto found = ready.briefings.find(lane.index);
    if (found == ready.briefings.end() || !lane.session.given_up().empty())
      return lane.examine(ready.prepared, plan_.rules);
    Briefing& briefing = found->second;
    const BoundTarget& target = lane.target();
    if (works_ahead(target) && briefing.is_to_run() && !briefing.needs_quarantine)
      lane.session.announce(window_->peek(lane.index, cases_ahead_for(target)));
    return lane.examine(std::move(briefing), plan_.rules);
  }

  std::optional<Order> next_order() {
    const std::lock_guard lock(ordering_);
    if (reserved_ == plan_.cases.size()) return std::nullopt;
    const NamedCase& named = plan_.cases[reserved_];
    Order order{reserved_};
    std::uint64_t bytes = 0;
    for (const std::size_t index : shift_) {
      const Route route = admission(named, plan_.targets[index], plan_.rules.excuses);
      if (!route.layout || given_up_[index] || is_left_out(named, plan_.targets[index])) continue;
      const std::vector<std::uint64_t> sizes = planned_buffer_bytes(named.content, *route.layout);
      bytes = std::max(bytes, std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
      order.takers.push_back(index);
    }
    if (!window_->reserve(bytes)) return std::nullopt;
    ++reserved_;
    return order;
  }

  void prepare_cases() try {
    while (const std::optional<Order> order = next_order()) {
      auto ready = std::make_unique<ReadyCase>(plan_.cases[order->position], plan_.seed);
      try {
        for (const std::size_t index : order->takers)
          ready->briefings.try_emplace(index, ready->prepared, plan_.targets[index], plan_.rules);
      } catch (const InputError& error) {
        campaign_.recorder().add_bad_case(error.what());
      }
      window_->fill(order->position, std::move(ready));
    }
  } catch (...) {  // Its place in the window would stay empty.
    campaign_.stop();
    throw;
  }

  Campaign& campaign_;
  const Plan& plan_;
  const Visit& visit_;
  Pace pace_;
  std::vector<std::atomic<bool>> given_up_;
  Shift shift_;
  std::optional<Window> window_;
  std::mutex turn_;
  std::mutex ordering_;
  std::size_t reserved_ = 0;
};

}  // namespace

void visit_cases(Campaign& campaign, const Visit& visit, Pace pace) {
  ListedCases source(campaign, visit, pace);
  campaign.run(source);
}

void examine_cases(Campaign& campaign, const ResultSink& sink) {
  std::mutex mutex;
  visit_cases(campaign, [&](Lane& /*lane*/, const PreparedCase& prepared, Examination examination) {
    const std::lock_guard lock(mutex);
    if (!sink(prepared, std::move(examination))) campaign.stop();
  });
}

}  // namespace vclcheck
