#pragma once

#include <memory>
#include <mutex>

#include "harness/engine/attempt.hpp"
#include "harness/suite/suite.hpp"
#include "harness/targets/bound_target.hpp"

namespace vclcheck {

/// A case's inputs and reference, computed on first use and then shared by all targets that they
/// serve. Its calls throw InputError, each time, if the generated values do not suit the case; or
/// Interrupted.
class PreparedCase {
 public:
  PreparedCase(const NamedCase& named, std::uint64_t seed) : named_(named), seed_(seed) {}

  [[nodiscard]] const NamedCase& named() const { return named_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::shared_ptr<const Problem> problem(const Habits& habits,
                                                       Denormals denormals = Denormals::Kept) const;
  /// If the case turns out not to fit after all, the trial has no request, and `misfit` says why.
  [[nodiscard]] Trial trial(const BoundTarget& target, const Route& route) const;

 private:
  template <typename Make>
  auto made(Make make) const;
  [[nodiscard]] const PreparedCase& general(const Case& c) const;
  [[nodiscard]] std::shared_ptr<const Request> request(
      const Trial& trial, const std::shared_ptr<const Binding>& binding) const;

  const NamedCase& named_;
  std::uint64_t seed_;
  mutable std::mutex mutex_;
  mutable std::map<Denormals, std::vector<std::shared_ptr<const Problem>>> problems_;
  mutable std::vector<Trial> packed_;
  mutable std::optional<NamedCase> general_case_;
  mutable std::unique_ptr<const PreparedCase> general_;
};

}  // namespace vclcheck
