#pragma once

#include <filesystem>

#include "harness/targets/launcher.hpp"

namespace vclcheck {

/// For the tests of one ctest call. It borrows workers from a keeper, which the first test starts,
/// so that the others pay neither for the driver's start nor for its kernels.
class BorrowingLauncher final : public Launcher {
 public:
  /// All tests of the call have this folder for their results, and no other test has it.
  explicit BorrowingLauncher(const std::filesystem::path& folder,
                             const Launcher& direct = local_launcher());

  [[nodiscard]] std::string host() const override { return direct_.host(); }
  [[nodiscard]] std::string where() const override { return direct_.where(); }
  [[nodiscard]] std::uint64_t spare_memory() const override { return direct_.spare_memory(); }

  [[nodiscard]] bool has(const std::string& worker) const override;
  [[nodiscard]] std::unique_ptr<Launched> launch(const Launch& launch) const override;
  [[nodiscard]] bool end_kept_workers() const override;

  /// Returns when its workers have ended.
  void end_keeper() const;

 private:
  void start_keeper_unless_there() const;
  /// It is closed if there is no keeper.
  [[nodiscard]] Descriptor connected() const;

  const Launcher& direct_;
  std::string name_;
};

}  // namespace vclcheck
