#pragma once

#include <set>

#include "harness/run/failure_kind.hpp"
#include "harness/run/schedule.hpp"

namespace vclcheck {

/// Tells whether a variant of a failing case still shows the same defect, and not another one.
class SameDefect {
 public:
  /// `host` is the same library on a second device, where only its own defects show.
  SameDefect(const Plan& plan, LocalTarget target, std::optional<LocalTarget> host,
             const PreparedCase& original, const Examination& failure);

  /// The variant's examination on the target, if it does. Throws InputError for a bad variant.
  [[nodiscard]] std::optional<Examination> shown_by(const NamedCase& variant) const;

 private:
  [[nodiscard]] Examination examined(const PreparedCase& prepared, const LocalTarget& target) const;
  [[nodiscard]] bool host_fails_alike(const PreparedCase& prepared) const;

  const Plan& plan_;
  LocalTarget target_;
  std::optional<LocalTarget> host_;
  FailureKind kind_;
  std::set<std::string> pitfalls_;
};

}  // namespace vclcheck
