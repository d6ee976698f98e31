#pragma once

#include "harness/tools/shrink/same_defect.hpp"

namespace vclcheck {

/// Asks the other devices and libraries of a target's machine about its failures.
class SecondOpinion {
 public:
  /// `globs` choose among the devices; none stands for all.
  SecondOpinion(const Plan& plan, const BoundTarget& suspect, std::vector<std::string> globs)
      : plan_(plan), suspect_(suspect), globs_(std::move(globs)) {}

  /// Who gets the case right and who does not, and what follows from that.
  [[nodiscard]] std::string on(const Failure& failure, const std::function<bool()>& has_time);

 private:
  [[nodiscard]] const std::vector<BoundTarget>& witnesses();
  /// Whether it is right. Nothing if it cannot tell.
  [[nodiscard]] std::optional<bool> testimony(const BoundTarget& witness,
                                              const Failure& failure) const;

  const Plan& plan_;
  const BoundTarget& suspect_;
  std::vector<std::string> globs_;
  std::optional<std::vector<BoundTarget>> witnesses_;  ///< They are sought at the first failure.
};

}  // namespace vclcheck
