#include "harness/tools/explain/witnesses.hpp"

#include <fmt/format.h>

#include "harness/targets/discovery.hpp"
#include "harness/tools/explain/kernel_source.hpp"

namespace vclcheck {
namespace {

struct WitnessStopped : std::exception {
  explicit WitnessStopped(Testimony said) : testimony(std::move(said)) {}
  Testimony testimony;
};

/// A witness that is slow, or refuses a launch, says nothing unless the suspect did the same.
Testimony testimony_of(const Effect& effect, const Step& step, const Replayer& witness,
                       const Inquiry& inquiry) {
  const bool is_telling = effect.status == Status::Pass || effect.status == Status::Crash ||
                          effect.status == inquiry.symptom();
  const std::string detail = fmt::format("in {}, {}", step.kernel, effect.mishap());
  if (witness.is_simulated() || !is_telling) return {Testimony::Kind::Unable, detail};
  return {Testimony::Kind::Wrong, detail, step.kernel};
}

std::optional<Culprit> compared(const RecordedStep& recorded, const Recording& recording,
                                Replayer& suspect, Replayer& witness, ScalarType type) {
  const Step& step = recorded.step;
  Effect right = witness.replay(step);
  if (!right.is_orderly()) return std::nullopt;
  const auto alone = launch_discrepancy(step, suspect.replay(step), right, type);
  const auto seen = launch_discrepancy(step, recording.effect_of(recorded), right, type);
  if (alone && (alone->exceeds_rounding() || !seen || !seen->exceeds_rounding()))
    return Culprit{&recorded, *alone, std::move(right), true};
  if (seen) return Culprit{&recorded, *seen, std::move(right), false};
  return std::nullopt;
}

bool confirm(Culprit& culprit, Replayer& witness, const Inquiry& inquiry) {
  // A launch that breaks down is a fault, whatever becomes of the case.
  culprit.is_confirmed = culprit.fault.wrong.empty();
  const auto all_others = [&](const Step& step) {
    return is_same_kernel(step, culprit.recorded->step) ? std::nullopt : std::optional(step);
  };
  const int tries = inquiry.failure.examination.attempt.status == Status::Flaky ? 5 : 1;
  for (int i = 0; i < tries && !culprit.is_confirmed; ++i) {
    culprit.is_confirmed = hear(witness, inquiry, all_others).kind == Testimony::Kind::Wrong;
  }
  return culprit.is_confirmed;
}

}  // namespace

bool is_same_kernel(const Step& a, const Step& b) {
  return a.kernel == b.kernel && a.program.text == b.program.text &&
         a.program.options == b.program.options;
}

std::vector<DeviceInfo> opencl_devices(const Inquiry& inquiry) {
  const BoundTarget& target = inquiry.target;
  return discover_targets({target.choice},
                          selection_on(*target.launcher, inquiry.timeout, {"opencl"}))
      .devices();
}

std::vector<Replayer> witnesses_among(const std::vector<DeviceInfo>& devices,
                                      const Inquiry& inquiry) {
  using Role = Replayer::Role;
  const DeviceInfo& suspect = inquiry.target.device;
  std::vector<Replayer> witnesses;
  std::set<std::pair<std::string, std::string>> models;
  bool names_suspect = inquiry.witnesses.empty();
  for (const DeviceInfo& device : devices) {
    if (!device_matches(inquiry.witnesses, device)) continue;
    if (device.id == suspect.id) {
      names_suspect = true;
    } else if (models.emplace(device.name, device.driver).second) {
      witnesses.emplace_back(Role::Witness, device, inquiry.timeout, &inquiry.target);
    }
  }
  if (names_suspect)
    witnesses.emplace_back(Role::Unoptimised, suspect, inquiry.timeout, &inquiry.target);
  return witnesses;
}

std::optional<std::string> type_lacked_by(const Replayer& witness, const Inquiry& inquiry,
                                          const Recording& recording) {
  const auto may_need = [&](ScalarType type, const std::string& name) {
    if (involves(inquiry.failure.named.content, type)) return true;
    std::set<std::string> words;
    for (const char* width : {"", "2", "3", "4", "8", "16"})
      words.insert({name + width, "u" + name + width});
    return std::any_of(recording.steps.begin(), recording.steps.end(), [&](const RecordedStep& r) {
      // Of a program that was built, only the launched kernels count.
      const bool counts = r.step.kind == Step::Kind::Launch || &r == &recording.steps.back();
      return counts && kernel_mentions(r.step, {words.begin(), words.end()});
    });
  };
  const DeviceInfo& suspect = inquiry.target.device;
  if (suspect.fp64 && !witness.device().fp64 && may_need(ScalarType::F64, "double")) return "fp64";
  if (suspect.int64 && !witness.device().int64 && may_need(ScalarType::I64, "long"))
    return "64-bit integers";
  return std::nullopt;
}

Testimony hear(Replayer& witness, const Inquiry& inquiry, const LaunchChoice& choice) try {
  const Attempt attempt =
      run_with_launches(inquiry, [&](const Step& step) -> std::optional<StepEnd> {
        std::optional<Step> chosen = choice(step);
        if (!chosen) return std::nullopt;
        Effect effect = witness.replay(std::move(*chosen));
        if (!effect.is_orderly())
          throw WitnessStopped(testimony_of(effect, step, witness, inquiry));
        return std::move(effect.end);
      });
  if (attempt.status == Status::Pass) return {Testimony::Kind::Right, ""};
  return {is_red(attempt.status) ? Testimony::Kind::Wrong : Testimony::Kind::Unable,
          attempt.reason};
} catch (const WitnessStopped& stop) {
  return stop.testimony;
}

bool is_excused_by_its_arithmetic(Replayer& witness, const Inquiry& inquiry) {
  // The worker stays on the suspect, and the judge takes it for the witness.
  BoundTarget lenient = inquiry.target;
  lenient.device = witness.device();
  lenient.device.id = inquiry.target.device.id;
  Failure failure = inquiry.failure;
  failure.examination.trial = PreparedCase(failure.named, failure.examination.result.seed)
                                  .trial(lenient, *inquiry.trial().route);
  return hear(witness, {failure, lenient, inquiry.timeout, {}, nullptr}).kind !=
         Testimony::Kind::Wrong;
}

std::optional<Culprit> find_culprit(const Recording& recording, Replayer& suspect,
                                    Replayer& witness, const Inquiry& inquiry) {
  std::vector<Culprit> cleared;
  std::vector<Culprit> slight;
  const auto has_kernel_of = [](const std::vector<Culprit>& culprits, const Step& step) {
    return std::any_of(culprits.begin(), culprits.end(),
                       [&](const Culprit& c) { return is_same_kernel(c.recorded->step, step); });
  };
  for (const RecordedStep* recorded : recording.launches()) {
    if (has_kernel_of(cleared, recorded->step)) continue;
    std::optional<Culprit> culprit =
        compared(*recorded, recording, suspect, witness, inquiry.failure.named.content.type);
    if (!culprit) continue;
    if (culprit->fault.exceeds_rounding()) {
      if (confirm(*culprit, witness, inquiry)) return culprit;
      cleared.push_back(std::move(*culprit));
    } else if (!has_kernel_of(slight, recorded->step)) {
      slight.push_back(std::move(*culprit));
    }
  }
  for (Culprit& culprit : slight) {
    if (confirm(culprit, witness, inquiry)) return std::move(culprit);
  }
  return cleared.empty() ? std::nullopt : std::optional(std::move(cleared.front()));
}

}  // namespace vclcheck
