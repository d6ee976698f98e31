#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/descriptor.hpp"

/// The processes of a worker. posix_process.cpp and windows_process.cpp each define all of it.
namespace vclcheck {

struct Ending {
  std::string text;  ///< Such as "exited with code 1".
  std::string signal{};
  std::optional<int> code{};  ///< If it exited on this machine.
  bool is_of_link = false;    ///< The link was lost, and nothing is known of the worker.
};

namespace os {

struct Ends {
  int input;
  int output;
};

/// Standard input and output, for bytes. Losing them no longer ends the process.
Ends take_standard_streams();

/// In a worker: its channel. The worker then ends with its parent, and crashes without a dialog.
Ends take_channel();

/// The argument of a program that `Child::start` has started anew.
inline constexpr const char* kChildArgument = "linked";

/// This program once more, with a channel, and with its printed text captured.
class Child {
 public:
  /// Where it can, it forks, as an emulator may be unable to start a program. It then gives null
  /// in the child. Throws std::system_error.
  static std::unique_ptr<Child> start();

  virtual ~Child() = default;

  virtual void close_input() = 0;
  /// Also what it has started. Reads then come to an end, and writes fail.
  virtual void kill() = 0;
  virtual Ending wait() = 0;

  Descriptor input;
  Descriptor output;
  Descriptor printed;
};

/// Makes this process run `command`, which keeps the channel. Only ever throws.
[[noreturn]] void become(std::vector<std::string> command);

#ifndef _WIN32
/// Neither end passes to a program that is started.
std::pair<Descriptor, Descriptor> connected_sockets();
void end_with_parent();
#endif

}  // namespace os
}  // namespace vclcheck
