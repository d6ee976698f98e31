#pragma once

#include <functional>

#include "protocol/descriptor.hpp"

namespace vclcheck {

/// A worker's end of its channel, be the harness here or behind a link.
class Channel {
 public:
  /// With the argument `link`, the process becomes a relay, and this returns in each of its
  /// workers.
  explicit Channel(const std::vector<std::string>& command);

  [[nodiscard]] const std::vector<std::string>& arguments() const { return arguments_; }
  [[nodiscard]] Stream& stream() { return *stream_; }
  /// Behind a link: where a user's files have been put. Otherwise it is empty.
  [[nodiscard]] const std::string& users_folder() const { return users_folder_; }

  /// Answers requests until the harness is done.
  void serve(const std::function<Response(Request)>& answer);

 private:
  void take_order();

  std::vector<std::string> arguments_;
  std::optional<DescriptorStream> stream_;
  std::string users_folder_;
};

}  // namespace vclcheck
