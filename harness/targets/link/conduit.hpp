#pragma once

#include <poll.h>

#include <array>

#include "harness/targets/child_process.hpp"
#include "harness/targets/link/machine.hpp"

namespace vclcheck {

/// A command, such as ssh, with its three standard streams. It ends with this object.
class Conduit {
 public:
  /// Throws LinkFailure.
  explicit Conduit(const std::vector<std::string>& command);
  Conduit(const Conduit&) = delete;
  Conduit& operator=(const Conduit&) = delete;
  ~Conduit();

  /// What `poll` must watch before `move` is worth a call.
  [[nodiscard]] std::array<pollfd, 3> watched(bool reads = true) const;
  /// Writes some of `unsent` without waiting, and gives what has arrived. That lasts until the next
  /// call.
  std::string_view move(bool reads = true);

  [[nodiscard]] bool is_open() const { return output_.get() >= 0; }
  [[nodiscard]] std::optional<Ending> ending(std::chrono::milliseconds patience = {}) const {
    return process_->ending(patience);
  }
  /// How it ended and what it last printed, after `noise` on its output.
  LinkFailure failure(const std::string& noise);

  /// Gives it `input`, and waits for its end. Throws LinkFailure.
  std::string output_for(std::string input, const IsCancelled& is_cancelled);

  std::string unsent;

  /// Until the other machine first answers.
  static constexpr std::chrono::seconds kPatience{60};

 private:
  std::string program_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string piece_;
  std::string complaints_;
  std::optional<ChildProcess> process_;
};

}  // namespace vclcheck
