#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vclcheck {

/// Asked while waiting. When it gives true, the wait ends in a LinkFailure.
using IsCancelled = std::function<bool()>;

/// Another machine, and the way to its workers. Any thread may call it. Calls throw LinkFailure.
class Machine {
 public:
  Machine(std::string its_name, std::string its_option)
      : name(std::move(its_name)), option(std::move(its_option)) {}
  virtual ~Machine() = default;

  /// Nothing, if only a worker there can tell.
  virtual std::optional<std::vector<std::string>> workers(const IsCancelled& is_cancelled) = 0;

  /// What starts this worker there as a relay.
  virtual std::vector<std::string> relay_command(const std::string& worker,
                                                 const IsCancelled& is_cancelled) = 0;

  const std::string name;
  const std::string option;
};

// These throw InputError.

/// As a *.host.toml file describes it.
std::unique_ptr<Machine> described_machine(const std::string& path);

/// For ssh://HOST and adb://SERIAL. It gets its workers from here.
std::unique_ptr<Machine> addressed_machine(const std::string& address);

}  // namespace vclcheck
