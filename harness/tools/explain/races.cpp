#include "harness/tools/explain/races.hpp"

#include <fmt/format.h>

#include "harness/tools/explain/kernel_source.hpp"

namespace vclcheck {
namespace {

constexpr const char* kReversedIds = R"(size_t reversed_local_id(uint d) {
  return get_local_size(d) - 1 - get_local_id(d);
}
size_t reversed_group_id(uint d) { return get_num_groups(d) - 1 - get_group_id(d); }
size_t reversed_global_id(uint d) {
  return 2 * get_global_offset(d) + get_global_size(d) - 1 - get_global_id(d);
}
#undef get_local_id
#undef get_group_id
#undef get_global_id
#define get_local_id reversed_local_id
#define get_group_id reversed_group_id
#define get_global_id reversed_global_id
)";

constexpr const char* kFullFences = R"(/* Every barrier orders both local and global memory. */
enum { BOTH_MEM_FENCES = CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE };
#undef CLK_LOCAL_MEM_FENCE
#undef CLK_GLOBAL_MEM_FENCE
#define CLK_LOCAL_MEM_FENCE BOTH_MEM_FENCES
#define CLK_GLOBAL_MEM_FENCE BOTH_MEM_FENCES
)";

/// A change that may take a race away.
struct RaceCure {
  const char* text;
  Step step;
  bool is_whole;  ///< It does all the work of the launch.
};

std::vector<RaceCure> cures_for(const Step& step) {
  Step fenced = step;
  fenced.program.text.insert(0, kFullFences);
  std::vector<RaceCure> cures{{"barriers that order all memory", fenced, true}};
  if (!step.local.empty() && step.local != step.global) {
    fenced.global = step.local;
    cures.push_back(
        {"only its first work-group, and barriers that order all memory", fenced, false});
  }
  // One item would read what the others should have put there.
  if (!kernel_mentions(step, {"local", "__local"})) {
    Step single = step;
    single.global = single.local = std::vector<std::uint64_t>(step.global.size(), 1);
    cures.push_back({"only its first work-item", std::move(single), false});
  }
  return cures;
}

/// What is left of the culprit's fault in a variant of its launch.
std::optional<Discrepancy> fault_left(const Culprit& culprit, const Effect& seen,
                                      const Effect& simulated) {
  Discrepancy fault = culprit.fault;
  if (fault.wrong.empty()) {
    const bool is_alike = !seen.is_orderly() && seen.symptom() == fault.symptom;
    return is_alike ? std::optional(fault) : std::nullopt;
  }
  if (!seen.is_orderly()) return std::nullopt;
  const Step& step = culprit.recorded->step;
  fault.wrong.clear();
  for (WrongElement element : culprit.fault.wrong) {
    element.seen = element.bits_after(step, seen);
    if (element.accepts(element.bits_after(step, simulated)) && !element.accepts(element.seen))
      fault.wrong.push_back(element);
  }
  return fault.wrong.empty() ? std::nullopt : std::optional(std::move(fault));
}

bool differ(const Step& step, const Effect& one, const Effect& other, ScalarType type) {
  if (!one.is_orderly() || !other.is_orderly()) return one.is_orderly() != other.is_orderly();
  const std::optional<Discrepancy> difference = launch_discrepancy(step, one, other, type);
  return difference && difference->exceeds_rounding();
}

std::optional<RaceVerdict> verdict_without_race(const Culprit& culprit, const RaceBench& bench) {
  for (RaceCure& cure : cures_for(culprit.recorded->step)) {
    Effect simulated = bench.oclgrind.replay(cure.step);
    if (!simulated.is_orderly() || oclgrind_complaint(simulated.printed)) continue;
    const Effect seen = bench.suspect.replay(cure.step);
    if (std::optional<Discrepancy> fault = fault_left(culprit, seen, simulated)) {
      return RaceVerdict{
          fmt::format(
              "That race is not the cause. With {} the launch has none, and is still wrong.",
              cure.text),
          false, Alibi{{std::move(cure.step), {}}, std::move(*fault), std::move(simulated)}};
    }
    if (cure.is_whole && !differ(cure.step, seen, culprit.right, bench.type)) {
      return RaceVerdict{
          fmt::format("With {} the race is gone, and the device gets the launch right.", cure.text),
          true};
    }
  }
  return std::nullopt;
}

/// What one device makes of a launch, with its work-items in either order.
struct Orders {
  Effect forward;
  Effect backward;

  Orders(const Step& step, Replayer& device)
      : forward(device.replay(step)), backward(device.replay(in_reverse_order(step))) {}
  [[nodiscard]] bool are_orderly() const { return forward.is_orderly() && backward.is_orderly(); }
};

constexpr int kRepeatedLaunches = 5;

/// The wrong elements that no order changes: the simulator always has them right, and the suspect
/// always has the same wrong bits.
std::vector<WrongElement> steadily_wrong(const Culprit& culprit, const Orders& seen,
                                         const Orders& simulated, Replayer& suspect) {
  if (!culprit.shows_alone || !seen.are_orderly() || !simulated.are_orderly()) return {};
  const Step& step = culprit.recorded->step;
  std::vector<WrongElement> steady = culprit.fault.wrong;
  const auto keep = [&](const Effect& effect, bool must_be_right) {
    const auto deviates = [&](const WrongElement& element) {
      if (!effect.is_orderly()) return true;
      const std::uint64_t bits = element.bits_after(step, effect);
      return must_be_right ? !element.accepts(bits) : bits != element.seen;
    };
    steady.erase(std::remove_if(steady.begin(), steady.end(), deviates), steady.end());
  };
  keep(simulated.forward, true);
  keep(simulated.backward, true);
  keep(seen.forward, false);
  keep(seen.backward, false);
  for (int i = 0; i < kRepeatedLaunches && !steady.empty(); ++i) keep(suspect.replay(step), false);
  return steady;
}

/// Empty unless the order of the work-items explains the culprit's fault.
std::string sign_of_harm(const Culprit& culprit, const Complaint& race, const Orders& seen,
                         const Orders& simulated, const RaceBench& bench) {
  const Step& step = culprit.recorded->step;
  const auto is_wrong = [&](const Effect& e) { return differ(step, e, culprit.right, bench.type); };
  int wrong_orders = 0;
  for (const Effect* order : {&simulated.forward, &simulated.backward}) {
    if (!order->is_orderly() || !is_wrong(*order)) continue;
    // A repeated launch may find in local memory what the last one left, so the first counts too.
    const std::vector<WrongElement>& first = culprit.fault.wrong;
    const auto recurs = [&](const WrongElement& e) { return e.bits_after(step, *order) == e.seen; };
    if ((!first.empty() && std::all_of(first.begin(), first.end(), recurs)) ||
        !differ(step, seen.forward, *order, bench.type))
      return "In one order of the work-items, Oclgrind gets the same wrong result.";
    ++wrong_orders;
  }
  // An update gets lost only between items that run at once, which those of Oclgrind never do.
  if (wrong_orders == 0 && race.kind != Complaint::Kind::RacingWrites) return "";
  if (differ(step, seen.forward, seen.backward, bench.type))
    return "The device's result changes with the order of the work-items, as that race allows.";
  bool varies = !culprit.shows_alone;
  for (int i = 0; i < kRepeatedLaunches && !varies && seen.forward.status != Status::Timeout; ++i)
    varies = differ(step, seen.forward, bench.suspect.replay(step), bench.type);
  return varies ? "The device's result changes from run to run, as that race allows." : "";
}

RaceVerdict verdict_from_orders(const Culprit& culprit, const Complaint& race,
                                const RaceBench& bench) {
  const Step& step = culprit.recorded->step;
  const Orders seen(step, bench.suspect);
  const Orders simulated(step, bench.simulator);
  Discrepancy steady = culprit.fault;
  steady.wrong = steadily_wrong(culprit, seen, simulated, bench.suspect);
  if (steady.wrong.empty()) {
    const std::string sign = sign_of_harm(culprit, race, seen, simulated, bench);
    if (!sign.empty()) return {sign, true};
  } else if (race.kind == Complaint::Kind::RacingRead) {
    // Items that write in lockstep may lose the same update in any order, so only reads are
    // cleared.
    return {
        "That race is not the cause. In either order of the work-items, Oclgrind is right, and the "
        "device has the same wrong bits.",
        false, Alibi{{step, {}}, std::move(steady), simulated.forward}};
  }
  return {"No order of the work-items that was tried explains the device's result."};
}

}  // namespace

Step in_reverse_order(Step step) {
  step.program.text.insert(0, kReversedIds);
  return step;
}

bool depends_on_order(const Step& step, Replayer& simulator, ScalarType type) {
  const Effect forward = simulator.replay(step);
  const Effect backward = simulator.replay(in_reverse_order(step));
  return forward.is_orderly() && backward.is_orderly() && differ(step, forward, backward, type);
}

RaceVerdict weigh_race(const Culprit& culprit, const Complaint& race, const RaceBench& bench) {
  std::optional<RaceVerdict> verdict =
      culprit.shows_alone ? verdict_without_race(culprit, bench) : std::nullopt;
  return verdict ? std::move(*verdict) : verdict_from_orders(culprit, race, bench);
}

}  // namespace vclcheck
