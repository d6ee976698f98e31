#pragma once

#include "harness/targets/bound_target.hpp"

/// Which targets `soak` loads, and how much memory each gets. All of it throws InputError.
namespace vclcheck {

/// For each card, all devices of one library and driver: of the one that shows most parts of it,
/// and among those the fastest. Every CPU device counts as a card, since each has a driver of its
/// own.
std::vector<BoundTarget> targets_to_soak(const std::vector<BoundTarget>& targets);

/// The memory that one device is to be given.
struct Budget {
  std::uint64_t bytes = 0;
  double share = 0;  ///< Of the device's free memory, which is not known yet. Zero for a size.

  /// For a device that has so much free.
  [[nodiscard]] std::uint64_t within(std::uint64_t free) const;
};

/// What `--memory` says.
class MemoryWish {
 public:
  explicit MemoryWish(const std::string& text);

  /// One for each target. CPU devices and integrated GPUs share what the host can spare.
  [[nodiscard]] std::vector<Budget> budgets(const std::vector<BoundTarget>& targets) const;

 private:
  std::string text_;
  double share_ = 0;
  double bytes_ = 0;
};

/// The size of every result: large enough to load the device, and small beside the budget.
std::size_t block_bytes(const DeviceInfo& device, std::uint64_t budget);

}  // namespace vclcheck
