#include "harness/tools/shrink/same_defect.hpp"

#include "harness/base/text.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/targets/discovery.hpp"
#include "harness/tools/shrink/shrinker.hpp"

namespace vclcheck {

std::optional<BoundTarget> host_target(const BoundTarget& target, Seconds timeout) {
  if (target.device.backend == "openmp" || !target.choice.is_one_code) return std::nullopt;
  const std::vector<BoundTarget> found =
      discover_targets({target.choice}, selection_on(*target.launcher, timeout, {"openmp"}))
          .targets;
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<const KnownIssue*> DefectFence::defects_met_by(const PreparedCase& prepared) const {
  // An id says nothing about a variant.
  return Expectation(avoided_, "", prepared.named().content, target_, prepared.seed(),
                     prepared.problem(target_.library.habits).get())
      .all();
}

bool DefectFence::is_conclusive(const PreparedCase& prepared) const {
  return prepared.problem(target_.library.habits)->checks.front().inconclusive.empty();
}

bool DefectFence::admits(const PreparedCase& variant) const {
  if (was_conclusive_ && !is_conclusive(variant)) return false;
  const std::vector<const KnownIssue*> met = defects_met_by(variant);
  return std::all_of(met.begin(), met.end(), [&](auto* issue) { return contains(met_, issue); });
}

SameDefect::SameDefect(const Plan& plan, const KnownIssues& avoided, const Failure& original)
    : plan_(plan),
      original_(original),
      device_{plan.targets.at(original.examination.result.target)},
      kind_(original.examination),
      fence_(avoided, device_.target, PreparedCase(original.named, plan.seed)) {
  if (const auto host = host_target(device_.target, plan.timeout)) host_ = Bench{*host};
  // A host that shares the defect cannot tell it from others.
  if (host_fails_alike(PreparedCase(original.named, plan.seed))) host_.reset();
}

std::optional<Failure> SameDefect::shown_by(const Case& variant) try {
  const std::string& id = original_.named.id;
  const NamedCase named{id.substr(0, id.rfind('/') + 1) + parameter_id(variant), variant,
                        original_.named.table};
  const PreparedCase prepared(named, plan_.seed);
  if (!device_.target.binding->route(variant).layout || !fence_.admits(prepared)) return {};
  Examination examination = examined(prepared, device_);
  if (!(FailureKind(examination) == kind_) || host_fails_alike(prepared)) return {};
  examination.result.target = original_.examination.result.target;
  return Failure{named, std::move(examination)};
} catch (const InputError&) {  // Its values do not suit it.
  return {};
}

Failure SameDefect::smallest(const std::function<void(const Failure&)>& on_step,
                             const std::function<bool()>& has_time) {
  Failure last = original_;
  shrunk(original_.named.content, [&](const Case& candidate) {
    std::optional<Failure> shown = has_time() ? shown_by(candidate) : std::nullopt;
    if (shown) on_step(last = std::move(*shown));
    return shown.has_value();
  });
  return last;
}

Examination SameDefect::examined(const PreparedCase& prepared, Bench& bench) {
  if (!bench.examiner) bench.examiner = std::make_unique<Examiner>(bench.target, plan_.timeout);
  Examination examination;
  Rules rules{{}, plan_.rules.repeat};
  if (original_.examination.result.diagnosis.flaw == Flaw::Hazard)
    rules.sanitized[bench.target.name()] = {prepared.named().id};
  bench.examiner->on_lane([&](Lane& lane) { examination = lane.examine(prepared, rules); });
  if (is_red(examination.result.status)) bench.examiner.reset();
  return examination;
}

bool SameDefect::host_fails_alike(const PreparedCase& prepared) {
  return host_ && FailureKind(examined(prepared, *host_)) == kind_;
}

}  // namespace vclcheck
