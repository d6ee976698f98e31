#pragma once

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "protocol/wire.hpp"

namespace vclcheck {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// Blocking reads and writes on a descriptor that somebody else owns.
class DescriptorStream final : public Stream {
 public:
  explicit DescriptorStream(int descriptor) : DescriptorStream(descriptor, descriptor) {}
  DescriptorStream(int input, int output) : input_(input), output_(output) {}

  void read(void* data, std::size_t size) override {
    transfer(::read, input_, static_cast<char*>(data), size);
  }
  void write(const void* data, std::size_t size) override {
    transfer(::write, output_, static_cast<const char*>(data), size);
  }

 private:
  template <typename Call, typename Char>
  static void transfer(Call call, int descriptor, Char* data, std::size_t size) {
    constexpr std::size_t kMostAtOnce = std::size_t{1} << 30U;
    for (std::size_t done = 0; done < size;) {
      const ssize_t moved = call(descriptor, data + done, std::min(size - done, kMostAtOnce));
      if (moved == 0) throw EndOfStream();
      if (moved < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category());
      done += static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
    }
  }

  int input_;
  int output_;
};

}  // namespace vclcheck
