#include "harness/tools/explain/breakdowns.hpp"

#include "harness/engine/admission.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/tools/explain/witnesses.hpp"
#include "harness/tools/shrink/shrinker.hpp"

namespace vclcheck {

BreakdownProbe::BreakdownProbe(const Plan& plan, std::size_t target)
    : plan_(plan),
      target_(target),
      guarded_(Replayer::Role::Suspect, plan.targets.at(target).device, plan.timeout,
               &plan.targets.at(target)) {}

std::optional<Failure> BreakdownProbe::shown_by(const NamedCase& named) try {
  const BoundTarget& target = plan_.targets[target_];
  const Route admitted = admission(named, target, plan_.rules.excuses);
  if (!admitted.layout) return std::nullopt;
  const PreparedCase prepared(named, plan_.seed);
  if (fence_ && !fence_->admits(prepared)) return std::nullopt;
  Failure failure{named, {{}, {}, prepared.trial(target, admitted)}};
  auto& [result, attempt, trial] = failure.examination;
  if (!trial.request) return std::nullopt;
  attempt.status = attempt.symptom = Status::Crash;
  const Testimony said = hear(guarded_, {failure, target, plan_.timeout, {}, nullptr});
  if (said.kernel.empty() || (!kernel_.empty() && said.kernel != kernel_)) return std::nullopt;
  kernel_ = said.kernel;
  result = result_of(prepared, *trial.problem, {});
  result.target = target_;
  result.status = attempt.status;
  result.reason = attempt.reason = attempt.cause = said.detail;
  return failure;
} catch (const InputError&) {  // Its values do not suit it.
  return std::nullopt;
}

Failure BreakdownProbe::smallest(Failure failure, const std::function<bool()>& has_time) {
  const NamedCase first = failure.named;
  fence_.emplace(plan_.rules.excuses.findings(), plan_.targets[target_],
                 PreparedCase(first, plan_.seed));
  shrunk(first.content, [&](const Case& variant) {
    if (!has_time()) return false;
    const std::string id = first.id.substr(0, first.id.rfind('/') + 1) + parameter_id(variant);
    std::optional<Failure> shown = shown_by({id, variant, first.table});
    if (shown) failure = std::move(*shown);
    return shown.has_value();
  });
  return failure;
}

}  // namespace vclcheck
