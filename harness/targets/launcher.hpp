#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/system/process.hpp"

namespace vclcheck {

struct Surroundings {
  std::vector<std::string> tool{};  ///< A command on the PATH, with its options, that runs it.
  std::string preload{};            ///< A shared object in the workers' folder.
};

/// What a worker on another machine needs of a user's files.
struct UsersFiles {
  std::filesystem::path folder{};
  std::vector<std::filesystem::path> paths{};  ///< Relative to it.
};

struct Launch {
  std::string worker;  ///< What follows `vclcheck-worker-`.
  std::vector<std::string> arguments{};
  Surroundings surroundings{};
  bool needs_scratch = false;  ///< A folder of its own is its last argument, and ends with it.
  UsersFiles files{};
};

/// A worker that has been started. It and whatever it started end with this object.
class Launched {
 public:
  Launched() = default;
  Launched(const Launched&) = delete;
  Launched& operator=(const Launched&) = delete;
  virtual ~Launched() = default;

  /// How it ended, if it does so within `patience`.
  [[nodiscard]] virtual std::optional<Ending> ending(std::chrono::milliseconds patience) const = 0;

  /// Offers it to a later `launch`, which then finds `said` as its greeting. It is not used again.
  virtual void keep(const std::string& /*said*/) {}

  /// Whether its link has lately carried nothing, not even a sign of life.
  [[nodiscard]] virtual bool is_link_silent() const { return false; }

  /// The message with which it began, if that went to an earlier user.
  std::string greeting;
  // Sockets.
  Descriptor channel;
  Descriptor printed;
};

/// A machine cannot be reached, or has no usable workers.
struct LinkFailure : std::runtime_error {
  explicit LinkFailure(const std::string& message, bool was_reached = false)
      : std::runtime_error(message), is_about_command(was_reached) {}

  bool is_about_command;  ///< The machine may be there, and another command may work.
};

/// Starts workers on one machine. Nothing else knows of processes.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// The machine's name in reports.
  [[nodiscard]] virtual std::string host() const = 0;
  /// The value of `--on` that chooses it from any folder; empty for this machine.
  [[nodiscard]] virtual std::string where() const = 0;
  [[nodiscard]] bool is_linked() const { return !where().empty(); }
  /// Follows the name of a device or a backend there.
  [[nodiscard]] std::string suffix() const { return is_linked() ? "@" + host() : ""; }

  // These two throw LinkFailure.
  /// What a load may take of the machine's memory.
  [[nodiscard]] virtual std::uint64_t spare_memory() const = 0;
  [[nodiscard]] virtual bool has(const std::string& worker) const = 0;
  /// Throws std::system_error. The result must not outlive the calling thread.
  [[nodiscard]] virtual std::unique_ptr<Launched> launch(const Launch& launch) const = 0;
  /// Ends the workers that are only kept, and says whether there were any.
  [[nodiscard]] virtual bool end_kept_workers() const { return false; }
};

const Launcher& local_launcher();

/// For one value of `--on`. It contacts nobody yet, and lives as long as the program. Throws
/// InputError.
const Launcher& launcher_for(const std::string& where);

}  // namespace vclcheck
