#include "harness/engine/reproducer_store.hpp"

#include <fmt/format.h>

#include "harness/base/interruption.hpp"
#include "harness/engine/reproducer.hpp"
#include "harness/results/groups.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {
namespace {

constexpr std::uint64_t kMostReproducerBytes = std::uint64_t{512} << 20U;

}  // namespace

bool ReproducerStore::has_room() const {
  return written_ < most_ && written_bytes_ <= kMostReproducerBytes;
}

void ReproducerStore::write(const PreparedCase& prepared, const BoundTarget& target,
                            Examination& examination) try {
  for (const Buffer& buffer : examination.trial.request->buffers) written_bytes_ += buffer.size();
  Result& result = examination.result;
  const std::filesystem::path folder =
      folder_ / fmt::format("{:02}-{}", written_ + 1, slug(result.case_id).substr(0, 60));
  write_reproducer(folder, prepared, examination, target,
                   source_of_values(prepared.named(), result));
  ++written_;
  result.diagnosis.reproducer = folder;
} catch (const Interrupted&) {  // The result is still recorded.
}

void ReproducerStore::offer(const PreparedCase& prepared, const BoundTarget& target,
                            Examination& examination, std::size_t index) {
  ++offered_;
  if (!has_room()) return;
  const bool is_first = served_.emplace(examination.result.target, examination.result.op).second;
  if (is_first ? 2 * written_ < most_ : offered_ <= std::min(kFewFailures, most_ / 6))
    return write(prepared, target, examination);
  Attempt attempt = examination.attempt;
  attempt.predecessors.clear();
  if (attempt.verdict) {
    const std::uint64_t bytes =
        attempt.verdict->actual.bytes.size() + attempt.verdict->expected.bytes.size();
    if (waiting_bytes_ + bytes > kMostReproducerBytes) return;
    waiting_bytes_ += bytes;
  }
  waiting_.emplace(index, Waiting{&prepared.named(), &target, std::move(attempt)});
}

void ReproducerStore::write_the_rest(Report& report) try {
  std::vector<std::pair<std::size_t, std::size_t>> turns;  // The round, and the result.
  for (const FailureGroup& group : failure_groups(report)) {
    auto round = static_cast<std::size_t>(std::count_if(
        group.results.begin(), group.results.end(),
        [&](std::size_t index) { return !report.results[index].diagnosis.reproducer.empty(); }));
    for (const std::size_t index : group.results) {
      const bool is_lead = index == group.results[0];
      if (waiting_.count(index) != 0)
        turns.emplace_back(is_lead ? std::min<std::size_t>(round++, 1) : round++, index);
    }
  }
  std::stable_sort(turns.begin(), turns.end(), [](auto& a, auto& b) { return a.first < b.first; });
  for (auto turn = turns.begin(); turn != turns.end() && has_room(); ++turn) {
    Result& result = report.results[turn->second];
    Waiting& waiting = waiting_.at(turn->second);
    const PreparedCase prepared(*waiting.named, result.seed);
    const Route route = waiting.target->binding->route(waiting.named->content);
    Examination examination{result, std::move(waiting.attempt),
                            prepared.trial(*waiting.target, route)};
    write(prepared, *waiting.target, examination);
    result.diagnosis.reproducer = examination.result.diagnosis.reproducer;
    if (!result.diagnosis.reproducer.empty()) late_.push_back(turn->second);
  }
} catch (const Interrupted&) {  // The reports matter more.
}

std::string ReproducerStore::shortfall() const {
  if (written_ == offered_ || most_ == 0 || interruption() != 0) return "";
  return fmt::format("{} of {} failures have a reproducer: the cap of {} is reached\n", written_,
                     offered_,
                     written_ == most_ ? fmt::format("--max-reproducers {}", most_) : "512 MiB");
}

}  // namespace vclcheck
