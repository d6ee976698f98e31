#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "protocol/messages.hpp"
#include "protocol/steps.hpp"

namespace vclcheck {

struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct EndOfStream : std::runtime_error {
  EndOfStream() : std::runtime_error("the stream ended") {}
};

/// Both calls move exactly `size` bytes, or throw.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  virtual void read(void* data, std::size_t size) = 0;
  virtual void write(const void* data, std::size_t size) = 0;
};

class MemoryStream final : public Stream {
 public:
  explicit MemoryStream(Bytes bytes = {}) : bytes_(std::move(bytes)) {}
  void read(void* data, std::size_t size) override;
  void write(const void* data, std::size_t size) override;
  [[nodiscard]] const Bytes& bytes() const { return bytes_; }

 private:
  Bytes bytes_;
  std::size_t position_ = 0;
};

inline constexpr std::uint64_t kMaxMessageBytes = std::uint64_t{1} << 35U;

/// Defined for Inventory, Request, Response, Step, StepEnd and Ruling.
template <typename Message>
void send(Stream& stream, const Message& message);

/// Allocates in proportion to `max_bytes` at most, whatever the sender claims.
template <typename Message>
Message receive(Stream& stream, std::uint64_t max_bytes = kMaxMessageBytes);

/// A worker under the recorder sends steps while it works on an Inventory or a Response.
template <typename Message>
std::variant<Message, Step> receive_or_step(Stream& stream, std::uint64_t max_bytes);

}  // namespace vclcheck
