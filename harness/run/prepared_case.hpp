#pragma once

#include <memory>
#include <mutex>

#include "harness/devices/session.hpp"
#include "harness/suite/suite.hpp"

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
  /// `layout` is the one that the case's Fit gives for the target's library.
  [[nodiscard]] Trial trial(const Target& target, const LayoutRules& layout) const;

 private:
  struct Packed {
    std::shared_ptr<const Problem> problem;
    LayoutRules layout;
    std::shared_ptr<const Request> request;
  };

  template <typename Make>
  auto made(Make make) const;
  [[nodiscard]] std::shared_ptr<const Request> request(
      const std::shared_ptr<const Problem>& problem, const LayoutRules& layout) const;

  const NamedCase& named_;
  std::uint64_t seed_;
  mutable std::mutex mutex_;
  mutable std::map<Denormals, std::vector<std::shared_ptr<const Problem>>> problems_;
  mutable std::vector<Packed> requests_;
};

}  // namespace vclcheck
