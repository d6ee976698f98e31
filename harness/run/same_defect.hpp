#pragma once

#include <set>

#include "harness/run/failure_kind.hpp"
#include "harness/run/schedule.hpp"

namespace vclcheck {

/// Tells whether a variant of a failing case still shows the same defect, and not another one.
class SameDefect {
 public:
  /// `host` is a second device, on which only ViennaCL's own defects show.
  SameDefect(const Plan& plan, DeviceInfo device, std::optional<DeviceInfo> host,
             const PreparedCase& original, const Attempt& failure);

  /// The variant's examination on the device, if it does. Throws InputError for a bad variant.
  [[nodiscard]] std::optional<Examination> shown_by(const NamedCase& variant) const;

 private:
  [[nodiscard]] Examination examined(const PreparedCase& prepared, const DeviceInfo& device) const;
  [[nodiscard]] bool is_like_original(const Examination& examination,
                                      const PreparedCase& prepared) const;
  [[nodiscard]] bool host_fails_alike(const PreparedCase& prepared) const;

  const Plan& plan_;
  DeviceInfo device_;
  std::optional<DeviceInfo> host_;
  FailureKind kind_;
  std::set<std::string> pitfalls_;
};

}  // namespace vclcheck
