#pragma once

#include <chrono>
#include <optional>

#include "protocol/wire.hpp"

/// A link carries one worker after another over the standard streams of a *relay*, which is a
/// worker's program that was started with the argument `link`.
namespace vclcheck {

inline constexpr const char* kRelayArgument = "link";

/// Each side sends a frame so often while there is a worker.
inline constexpr std::chrono::seconds kBeatInterval(1);
/// A relay that hears nothing for so long ends, and so does its worker.
inline constexpr std::chrono::seconds kRelayPatience(60);

/// A linked worker prints it before each response. No UTF-8 text holds it.
inline constexpr char kEndOfCase = '\xFE';

struct Greeting {
  std::vector<std::string> workers;  ///< Those in the relay's folder.
  std::uint64_t free_memory = 0;
};

/// The first message on a linked worker's channel. No user's text passes through a shell.
struct Order {
  std::vector<std::string> arguments;
  std::vector<std::string> tool{};
  std::string preload{};
  bool needs_scratch = false;
  std::vector<File> files{};  ///< By their paths within the worker's folder.
  std::string folder{};       ///< Likewise. It stands for that of a user's library file.
};

struct Frame {
  enum class Kind : std::uint8_t {
    Greeting,       ///< The relay's first.
    Start,          ///< A worker, once the last has ended.
    StartInFolder,  ///< Likewise, with a folder that ends with it.
    Data,           ///< Of its channel.
    EndOfData,
    Printed,
    Stop,
    Ended,  ///< The worker's last: how it ended, a zero, and its signal.
    Beat,
  };
  static constexpr std::size_t kMostBytes = std::size_t{1} << 18U;

  Kind kind;
  std::string content{};
};

/// Appends a frame of at most `Frame::kMostBytes`. Guards and padding take almost no room in it.
void append_frame(std::string& to, Frame::Kind kind, std::string_view content = {});

/// The content of a frame from the form in which it travels. Throws ProtocolError.
std::string expanded_runs(std::string_view runs);

/// Finds the frames in a stream, between whatever else is printed there.
class FrameReader {
 public:
  void add(std::string_view bytes);
  /// Nothing, until a whole one has arrived. Throws ProtocolError.
  std::optional<Frame> next();
  /// The end of what was no frame.
  [[nodiscard]] std::string noise() const;

 private:
  std::string pending_;
  std::size_t used_ = 0;
  std::string noise_;
};

/// Flips the bits of each returned buffer that were set in the sent one, so that what has not
/// changed travels as zeros. A second call undoes it.
void flip_against(const std::vector<Buffer>& sent, std::vector<Buffer>& returned);
/// A worker keeps no copy of a larger buffer.
inline constexpr std::size_t kMostFlippedBytes = std::size_t{32} << 20U;

template <typename Message>
std::string encoded(const Message& message) {
  MemoryStream stream;
  send(stream, message);
  return {reinterpret_cast<const char*>(stream.bytes().data()), stream.bytes().size()};
}

template <typename Message>
Message decoded(std::string_view text) {
  const auto* const bytes = reinterpret_cast<const std::byte*>(text.data());
  MemoryStream stream({bytes, bytes + text.size()});
  return receive<Message>(stream, text.size());
}

}  // namespace vclcheck
