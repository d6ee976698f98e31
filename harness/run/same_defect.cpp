#include "harness/run/same_defect.hpp"

#include "harness/run/pitfalls.hpp"

namespace vclcheck {

SameDefect::SameDefect(const Plan& plan, DeviceInfo device, std::optional<DeviceInfo> host,
                       const PreparedCase& original, const Attempt& failure)
    : plan_(plan),
      device_(std::move(device)),
      host_(std::move(host)),
      kind_(failure, original.problem()),
      pitfalls_(pitfalls_of(original.named().content, plan.seed, device_.backend)) {
  // A host that shares the defect cannot tell it from others.
  if (host_fails_alike(original)) host_.reset();
}

std::optional<Examination> SameDefect::shown_by(const NamedCase& variant) const {
  const PreparedCase prepared(variant, plan_.seed);
  static_cast<void>(prepared.problem());  // Refuses unsuitable values before they are looked at.
  const std::set<std::string> met = pitfalls_of(variant.content, plan_.seed, device_.backend);
  if (!std::includes(pitfalls_.begin(), pitfalls_.end(), met.begin(), met.end())) return {};
  Examination examination = examined(prepared, device_);
  if (!is_like_original(examination, prepared) || host_fails_alike(prepared)) return {};
  return examination;
}

Examination SameDefect::examined(const PreparedCase& prepared, const DeviceInfo& device) const {
  // A session of its own, so that hangs do not add up to a lost device.
  std::mutex card;
  Session session(device, plan_.timeout, card);
  return examine(prepared, session, plan_.rules);
}

bool SameDefect::is_like_original(const Examination& examination,
                                  const PreparedCase& prepared) const {
  return FailureKind(examination.attempt, prepared.problem()) == kind_;
}

bool SameDefect::host_fails_alike(const PreparedCase& prepared) const {
  return host_ && is_like_original(examined(prepared, *host_), prepared);
}

}  // namespace vclcheck
