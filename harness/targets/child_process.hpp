#pragma once

#include <sys/types.h>

#include <map>

#include "harness/targets/launcher.hpp"

namespace vclcheck {

/// A process in a group of its own. It and whatever it started end with this object.
class ChildProcess {
 public:
  /// Its descriptors, each with the one of ours that it gets. Without one, it reads nothing.
  using Streams = std::map<int, int>;
  static Streams with_channel(int channel, int output) {
    return {{STDOUT_FILENO, output}, {STDERR_FILENO, output}, {kChannelDescriptor, channel}};
  }

  ChildProcess(std::vector<std::string> command, const Streams& streams,
               const std::map<std::string, std::string>& search_paths = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Lets it outlive this object, which is then spent.
  void detach() { pid_ = 0; }

  [[nodiscard]] pid_t group() const { return pid_; }
  /// How it ended, if it does so within `patience`.
  [[nodiscard]] std::optional<Ending> ending(std::chrono::milliseconds patience) const;

 private:
  pid_t pid_ = 0;
};

}  // namespace vclcheck
