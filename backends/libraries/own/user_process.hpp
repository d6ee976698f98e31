#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "protocol/descriptor.hpp"

namespace vclcheck::own {

/// A user's program while it runs. It is started without a shell, and ends with this object.
class UserProcess {
 public:
  /// With `converses`, its standard input and output are for `ask`. Throws Mishap.
  UserProcess(std::vector<std::string> command, const std::string& folder, bool converses);
  UserProcess(const UserProcess&) = delete;
  UserProcess& operator=(const UserProcess&) = delete;
  ~UserProcess();

  /// Gives it a line, and waits for one of the `answers` at the end of a line. Whatever else it
  /// prints is passed on. Nothing, if it has ended.
  std::optional<std::string> ask(const std::string& line, const std::vector<std::string>& answers);
  /// Waits for its end, and gives its wait status.
  int wait();

 private:
  pid_t pid_ = 0;
  Descriptor conversation_;
};

}  // namespace vclcheck::own
