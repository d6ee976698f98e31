#pragma once

#include <memory>
#include <mutex>

#include "harness/suite/suite.hpp"
#include "reference/problem.hpp"

namespace vclcheck {

/// A case's inputs and reference, computed on first use and then shared by all devices.
class PreparedCase {
 public:
  PreparedCase(const NamedCase& named, std::uint64_t seed) : named_(named), seed_(seed) {}

  [[nodiscard]] const NamedCase& named() const { return named_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  /// Throws InputError, each time, if the generated values do not suit the case; or Interrupted.
  [[nodiscard]] std::shared_ptr<const Problem> shared_problem(Denormals denormals) const;
  [[nodiscard]] const Problem& problem() const { return *shared_problem(Denormals::Kept); }

  /// For a case whose problem is already made.
  void set_timed_runs(std::uint64_t runs) {
    problems_.at(Denormals::Kept)->request.timed_runs = runs;
  }

 private:
  const NamedCase& named_;
  std::uint64_t seed_;
  mutable std::mutex mutex_;
  mutable std::map<Denormals, std::shared_ptr<Problem>> problems_;
};

/// The sizes of a case's dense operands and result on a device, known before any is made.
std::vector<std::uint64_t> planned_buffer_bytes(const Case& c);

}  // namespace vclcheck
