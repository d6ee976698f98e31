#pragma once

#include "harness/targets/link/conduit.hpp"
#include "protocol/link.hpp"

namespace vclcheck {

/// The way to a relay, which runs one worker after another. Use it from one thread at a time.
class Link {
 public:
  /// Waits for the relay's greeting. Throws LinkFailure.
  Link(const std::vector<std::string>& command, const IsCancelled& is_cancelled);

  [[nodiscard]] const Greeting& greeting() const { return greeting_; }

  void send(Frame::Kind kind, std::string_view content = {});
  /// Whether enough waits to be sent already.
  [[nodiscard]] bool is_congested() const { return conduit_.unsent.size() > 4 * Frame::kMostBytes; }

  /// Waits a little for itself or for the `others`, and moves what it can. Throws LinkFailure.
  void tick(std::vector<pollfd> others, bool reads);
  /// Throws LinkFailure.
  std::optional<Frame> next_frame();

  /// For how long it has listened in vain.
  [[nodiscard]] std::chrono::steady_clock::duration silence() const {
    return std::chrono::steady_clock::now() - last_heard_;
  }
  /// Whether a further worker can start on it.
  [[nodiscard]] bool is_fresh() const {
    return silence() < kRelayPatience / 3 && !conduit_.ending();
  }
  /// The relay says nothing while it has no worker.
  void listen_anew() { last_heard_ = std::chrono::steady_clock::now(); }

 private:
  Conduit conduit_;
  FrameReader reader_;
  Greeting greeting_;
  bool is_greeted_ = false;
  std::chrono::steady_clock::time_point last_heard_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_beat_ = last_heard_;
};

}  // namespace vclcheck
