#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vclcheck {

/// ssh://[USER@]HOST[:PORT] or adb://SERIAL, for the user's own programs and their configuration.
struct Address {
  /// Throws InputError.
  explicit Address(const std::string& text);

  [[nodiscard]] std::string name() const;
  /// What gives `line` to the shell there.
  [[nodiscard]] std::vector<std::string> command(const std::string& line) const;
  /// Only for ssh. `there` is relative to the home folder.
  [[nodiscard]] std::vector<std::string> copy_command(const std::filesystem::path& file,
                                                      const std::string& there) const;

  bool is_adb = false;
  std::string user;
  std::string host;
  std::string port;
};

}  // namespace vclcheck
