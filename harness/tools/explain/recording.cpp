#include "harness/tools/explain/recording.hpp"

#include "reference/layout.hpp"

namespace vclcheck {
namespace {

constexpr const char* kRecorder = "libvclcheck-recorder.so";

/// Not on a campaign's lane: the observer starts workers that must outlive this run, and a worker
/// ends with the thread that started it.
Attempt observed(const Inquiry& inquiry, StepObserver& observer) {
  std::shared_mutex card;
  Session session(inquiry.target, inquiry.timeout, card);
  session.inspect({{}, kRecorder}, &observer);
  return session.attempt(inquiry.trial());
}

class Keeper final : public StepObserver {
 public:
  explicit Keeper(Recording& recording) : recording_(recording) {}

  Ruling begin(Step step) override {
    constexpr std::size_t kMostBytes = std::size_t{2} << 30U;
    bytes_ += step.program.text.size() + step.size;
    for (const BufferState& buffer : step.buffers) bytes_ += 2 * buffer.bytes.size();
    recording_.is_whole = bytes_ <= kMostBytes;
    if (recording_.is_whole) recording_.steps.push_back({std::move(step), {}});
    return {};
  }
  void end(StepEnd end) override {
    if (recording_.is_whole) recording_.steps.back().end = std::move(end);
  }

 private:
  Recording& recording_;
  std::size_t bytes_ = 0;
};

class Delegator final : public StepObserver {
 public:
  explicit Delegator(const std::function<std::optional<StepEnd>(const Step&)>& elsewhere)
      : elsewhere_(elsewhere) {}

  Ruling begin(Step step) override {
    return {step.kind == Step::Kind::Launch ? elsewhere_(step) : std::nullopt};
  }
  void end(StepEnd /*end*/) override {}

 private:
  const std::function<std::optional<StepEnd>(const Step&)>& elsewhere_;
};

/// The device's buffer that an operand was uploaded to, as it was last seen.
std::optional<BufferState> fate_of(const Buffer& sent, const Recording& recording,
                                   std::set<std::uint64_t>& taken) {
  std::optional<BufferState> state;
  for (const auto& [step, end] : recording.steps) {
    if (!state && step.kind == Step::Kind::Write && step.data == sent.bytes &&
        taken.insert(step.buffers.at(0).id).second) {
      state = step.buffers[0];
    }
    for (std::size_t i = 0; state && end && i < step.buffers.size(); ++i) {
      if (step.buffers[i].id == state->id) state->bytes = end->buffers.at(i);
    }
  }
  return state && state->bytes.size() == sent.bytes.size() ? state : std::nullopt;
}

}  // namespace

Effect Recording::effect_of(const RecordedStep& recorded) const {
  if (!recorded.end) return {attempt.symptom, attempt.cause};
  if (recorded.end->status == 0) return {Status::Pass, "", *recorded.end};
  return {Status::Error, "OpenCL gave the status " + std::to_string(recorded.end->status)};
}

std::vector<const RecordedStep*> Recording::launches() const {
  std::vector<const RecordedStep*> found;
  for (const RecordedStep& recorded : steps) {
    if (recorded.step.kind == Step::Kind::Launch) found.push_back(&recorded);
  }
  return found;
}

bool can_record(const BoundTarget& target, Seconds timeout) try {
  const Launcher& launcher = *target.launcher;
  if (target.device.backend != "opencl") return false;
  if (!launcher.is_linked()) return true;
  if (!launcher.has("steps")) return false;
  Worker({"steps", {target.device.id}, {{"env"}}}, nullptr, launcher).inventory(timeout);
  return true;
} catch (const WorkerFailure&) {  // The recorder needs a worker that can start itself anew.
  return false;
}

Recording record_steps(const Inquiry& inquiry) {
  Recording recording;
  Keeper keeper(recording);
  recording.attempt = observed(inquiry, keeper);
  // Another machine's copy of a user's folder has ended with its worker.
  const std::filesystem::path& folder = inquiry.target.choice.files.folder;
  for (RecordedStep& recorded : recording.steps) {
    if (!folder.empty()) recorded.step.program.folder = folder;
  }
  return recording;
}

Attempt run_with_launches(const Inquiry& inquiry,
                          const std::function<std::optional<StepEnd>(const Step&)>& elsewhere) {
  Delegator delegator(elsewhere);
  return observed(inquiry, delegator);
}

std::optional<WrongElement> element_behind_verdict(const Recording& recording, const Trial& trial) {
  if (!recording.attempt.verdict) return std::nullopt;
  const Verdict& verdict = *recording.attempt.verdict;
  std::set<std::uint64_t> taken;
  for (Buffer sent : trial.request->buffers) {
    if (sent.source) sent.bytes = *std::exchange(sent.source, {})();
    const std::optional<BufferState> state = fate_of(sent, recording, taken);
    if (!state) continue;
    const ElementKind kind = ElementKind::of(sent.type);
    const bool is_output = std::any_of(
        trial.problem->parcels.begin(), trial.problem->parcels.end(),
        [&](const Parcel& parcel) { return parcel.writable && parcel.role == sent.name; });
    Buffer returned{sent.name, sent.type, sent.placement, state->bytes};
    const bool is_judged = sent.name == verdict.check && !verdict.measurement.passed() &&
                           extract(returned).bytes == verdict.actual.bytes;
    if (is_judged) {
      const std::size_t parts = components_in(sent.type);
      const Placement& place = sent.placement;
      const std::size_t worst = verdict.measurement.worst;
      const std::size_t within = worst / parts % place.count();
      const std::size_t index = worst / parts / place.count() * place.padded_count() +
                                place.offset(within / place.cols.size, within % place.cols.size);
      const std::size_t at = index * parts + worst % parts;
      return WrongElement(state->id, at, kind, kind.bits_at(state->bytes, at),
                          kind.bits_at(verdict.expected.bytes, worst));
    }
    const std::optional<std::size_t> byte = first_damaged_byte(sent, returned.bytes, is_output);
    if (!byte) continue;
    const std::size_t at = *byte / size_of(component_of(sent.type));
    return WrongElement(state->id, at, kind, kind.bits_at(returned.bytes, at),
                        kind.bits_at(sent.bytes, at));
  }
  return std::nullopt;
}

}  // namespace vclcheck
