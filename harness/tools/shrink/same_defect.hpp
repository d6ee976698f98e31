#pragma once

#include "harness/tools/shrink/examiner.hpp"
#include "harness/tools/shrink/failure_kind.hpp"

namespace vclcheck {

struct Failure {
  NamedCase named;
  Examination examination;
};

/// The same library on the host, if it runs there and the target does not.
std::optional<BoundTarget> host_target(const BoundTarget& target, Seconds timeout);

/// Keeps the variants of a case out of the conditions of known defects that it does not meet
/// itself, and keeps them conclusive, so that a witness can pass them.
class DefectFence {
 public:
  DefectFence(const KnownIssues& avoided, const BoundTarget& target, const PreparedCase& original)
      : avoided_(avoided),
        target_(target),
        met_(defects_met_by(original)),
        was_conclusive_(is_conclusive(original)) {}

  [[nodiscard]] bool admits(const PreparedCase& variant) const;

 private:
  [[nodiscard]] std::vector<const KnownIssue*> defects_met_by(const PreparedCase& prepared) const;
  [[nodiscard]] bool is_conclusive(const PreparedCase& prepared) const;

  const KnownIssues& avoided_;
  const BoundTarget& target_;
  std::vector<const KnownIssue*> met_;
  bool was_conclusive_;
};

/// Tells whether a variant of a failing case still shows the same defect, and not another one.
class SameDefect {
 public:
  /// `avoided` are other defects, which a variant must not come to meet.
  SameDefect(const Plan& plan, const KnownIssues& avoided, const Failure& original);

  /// Nothing, unless the resolved variant shows it.
  [[nodiscard]] std::optional<Failure> shown_by(const Case& variant);

  /// The smallest variant that shows it.
  [[nodiscard]] Failure smallest(
      const std::function<void(const Failure&)>& on_step,
      const std::function<bool()>& has_time = [] { return true; });

 private:
  /// A worker that is kept while it gives no trouble, so that hangs do not add up to a lost device.
  struct Bench {
    BoundTarget target;
    std::unique_ptr<Examiner> examiner{};
  };

  [[nodiscard]] Examination examined(const PreparedCase& prepared, Bench& bench);
  [[nodiscard]] bool host_fails_alike(const PreparedCase& prepared);

  const Plan& plan_;
  const Failure& original_;
  Bench device_;
  std::optional<Bench> host_;  ///< The same library there, where only its own defects show.
  FailureKind kind_;
  DefectFence fence_;
};

}  // namespace vclcheck
