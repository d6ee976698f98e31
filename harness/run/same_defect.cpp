#include "harness/run/same_defect.hpp"

#include "harness/run/admission.hpp"
#include "harness/run/pitfalls.hpp"

namespace vclcheck {

SameDefect::SameDefect(const Plan& plan, LocalTarget target, std::optional<LocalTarget> host,
                       const PreparedCase& original, const Examination& failure)
    : plan_(plan),
      target_(std::move(target)),
      host_(std::move(host)),
      kind_(failure),
      pitfalls_(pitfalls_of(original.named().content, plan.seed, target_)) {
  // A host that shares the defect cannot tell it from others.
  if (host_fails_alike(original)) host_.reset();
}

std::optional<Examination> SameDefect::shown_by(const NamedCase& variant) const {
  const PreparedCase prepared(variant, plan_.seed);
  if (!fit_on(target_, variant.content).layout) return {};
  // Refuses unsuitable values before they are looked at.
  static_cast<void>(prepared.problem(target_.library.habits));
  const std::set<std::string> met = pitfalls_of(variant.content, plan_.seed, target_);
  if (!std::includes(pitfalls_.begin(), pitfalls_.end(), met.begin(), met.end())) return {};
  Examination examination = examined(prepared, target_);
  if (!(FailureKind(examination) == kind_) || host_fails_alike(prepared)) return {};
  return examination;
}

Examination SameDefect::examined(const PreparedCase& prepared, const LocalTarget& target) const {
  // A session of its own, so that hangs do not add up to a lost device.
  std::mutex card;
  Session session(target, plan_.timeout, card);
  return examine(prepared, session, plan_.rules);
}

bool SameDefect::host_fails_alike(const PreparedCase& prepared) const {
  return host_ && FailureKind(examined(prepared, *host_)) == kind_;
}

}  // namespace vclcheck
