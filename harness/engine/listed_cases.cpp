#include "harness/engine/listed_cases.hpp"

#include <future>
#include <numeric>

#include "harness/base/interruption.hpp"
#include "harness/engine/admission.hpp"
#include "harness/engine/window.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kCasesAheadForEachCore = 512;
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
    window_.emplace(campaign_, shift,
                    pace_ == Pace::Ahead ? kCasesAheadForEachCore * fast::core_count() : 1);
    reserved_ = 0;
    begun_.clear();
    sequence_.resize(plan_.cases.size());
    std::iota(sequence_.begin(), sequence_.end(), 0);
  }

  void lead(Campaign& /*campaign*/) override {
    // The lanes need cores too, and so do their workers.
    const std::size_t cores = pace_ == Pace::Ahead ? fast::core_count() * 3 / 4 : 1;
    const auto has_colleagues = [&](std::size_t lane) {
      return workers_for(plan_.targets[lane]) > 1;
    };
    if (pace_ == Pace::Ahead && std::any_of(shift_.begin(), shift_.end(), has_colleagues))
      begin_large_cases();
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(cores, plan_.cases.size()))
      helpers.push_back(std::async(std::launch::async, [this] { prepare_cases(); }));
    prepare_cases();
    for (std::future<void>& helper : helpers) helper.get();
  }

  void serve(Lane& lane) override {
    const auto is_to_run = [&](const NamedCase& named) {
      return admission(named, lane.target(), plan_.rules.excuses).layout.has_value();
    };
    if (pace_ == Pace::Ahead && std::any_of(plan_.cases.begin(), plan_.cases.end(), is_to_run))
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
    std::size_t index;  ///< In the plan.
    std::vector<std::size_t> takers{};
    std::uint64_t bytes = 0;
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
    if (target.launcher->is_linked()) return 64;
    return workers_for(target) > 1 ? 2048 : 1;
  }

  /// A long line is costly to look through, and in no hurry to grow.
  static bool is_time_to_look_ahead(const Session& session) {
    const std::size_t ahead = session.trials_ahead();
    return ahead <= 64 || ahead % 32 == 0;
  }

  Examination examined(ReadyCase& ready, Lane& lane) {
    const auto found = ready.briefings.find(lane.index);
    if (found == ready.briefings.end() || !lane.session.given_up().empty())
      return lane.examine(ready.prepared, plan_.rules);
    Briefing& briefing = found->second;
    const BoundTarget& target = lane.target();
    const std::size_t most = cases_ahead_for(target);
    if (works_ahead(target) && briefing.is_to_run() && !briefing.needs_quarantine &&
        is_time_to_look_ahead(lane.session))
      lane.session.announce(window_->peek(lane.index, most));
    return lane.examine(std::move(briefing), plan_.rules);
  }

  [[nodiscard]] Order order_for(std::size_t index) const {
    const NamedCase& named = plan_.cases[index];
    Order order{index};
    for (const std::size_t lane : shift_) {
      const Route route = admission(named, plan_.targets[lane], plan_.rules.excuses);
      if (!route.layout || given_up_[lane] || is_left_out(named, plan_.targets[lane])) continue;
      const std::vector<std::uint64_t> sizes = planned_buffer_bytes(named.content, *route.layout);
      order.bytes =
          std::max(order.bytes, std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
      order.takers.push_back(lane);
    }
    return order;
  }

  std::unique_ptr<ReadyCase> prepared(const Order& order) {
    auto ready = std::make_unique<ReadyCase>(plan_.cases[order.index], plan_.seed);
    try {
      for (const std::size_t lane : order.takers)
        ready->briefings.try_emplace(lane, ready->prepared, plan_.targets[lane], plan_.rules);
    } catch (const InputError& error) {
      campaign_.recorder().add_bad_case(error.what());
    }
    return ready;
  }

  /// Their references take seconds, in which the targets would wait. So they start first, as far
  /// as there is memory, and are examined late, where some cases are left to run beside them.
  void begin_large_cases() {
    constexpr std::size_t kLeastSize = 2048;
    constexpr std::uint64_t kLeastBytes = std::uint64_t{128} << 20U;
    std::uint64_t room = most_bytes_in_flight() * 3 / 4;
    for (const std::size_t index : sequence_) {
      if (largest_size(plan_.cases[index].content) < kLeastSize) continue;
      const Order order = order_for(index);
      if (order.bytes < kLeastBytes || order.bytes > room) continue;
      room -= order.bytes;
      begun_[index] = std::async(std::launch::async, [this, order] { return prepared(order); });
    }
    const auto large =
        std::stable_partition(sequence_.begin(), sequence_.end(),
                              [&](std::size_t index) { return begun_.count(index) == 0; });
    std::rotate(large - (large - sequence_.begin()) / 4, large, sequence_.end());
  }

  /// With its place in the window.
  std::optional<std::pair<Order, std::size_t>> next_order() {
    const std::lock_guard lock(ordering_);
    if (reserved_ == sequence_.size()) return std::nullopt;
    const Order order = order_for(sequence_[reserved_]);
    if (!window_->reserve(begun_.count(order.index) != 0 ? 0 : order.bytes)) return std::nullopt;
    return std::pair(order, reserved_++);
  }

  void prepare_cases() try {
    while (const auto next = next_order()) {
      const auto& [order, place] = *next;
      const auto begun = begun_.find(order.index);
      window_->fill(place, begun != begun_.end() ? begun->second.get() : prepared(order));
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
  std::vector<std::size_t> sequence_;  ///< Of the plan's cases, as they are examined.
  std::map<std::size_t, std::future<std::unique_ptr<ReadyCase>>> begun_;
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
