#include "harness/targets/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include "harness/base/interruption.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kKeptAtEachEnd = 3000;

struct DeadlinePassed : std::exception {};

/// The bytes that a call moved; throws if none ever will again.
std::size_t moved_by(ssize_t result) {
  if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR)) throw EndOfStream();
  return result > 0 ? static_cast<std::size_t>(result) : 0;
}

}  // namespace

Worker::Worker(const Launch& launch, StepObserver* observer, const Launcher& launcher)
    : observer_(observer) {
  try {
    process_ = launcher.launch(launch);
  } catch (const std::system_error& error) {
    throw WorkerFailure(Status::Error, error.what(), "");
  }
}

template <typename Talk>
auto Worker::within(Seconds timeout, Talk talk) {
  deadline_ = std::chrono::steady_clock::now() + timeout;
  try {
    return talk();
  } catch (const DeadlinePassed&) {
    throw WorkerFailure(Status::Timeout,
                        fmt::format("the worker gave no answer within {:g} s", timeout.count()),
                        take_output());
  } catch (const EndOfStream&) {
    const Ending ending =
        process_->ending(std::chrono::seconds(5)).value_or(Ending{"closed its channel"});
    // A scheduler signals all processes of a job at once.
    if (interruption() != 0) throw Interrupted();
    throw WorkerFailure(Status::Crash, "the worker " + ending.text, take_output(), ending.signal);
  } catch (const ProtocolError& error) {
    throw WorkerFailure(Status::Crash,
                        std::string("the worker's answer is corrupt: ") + error.what(),
                        take_output());
  }
}

template <typename Message>
Message Worker::answer(std::uint64_t max_bytes) {
  if (observer_ == nullptr) return receive<Message>(*this, max_bytes);
  while (true) {
    std::variant<Message, Step> arrived = receive_or_step<Message>(*this, max_bytes);
    if (auto* message = std::get_if<Message>(&arrived)) return std::move(*message);
    const auto paused = std::chrono::steady_clock::now();
    const Ruling ruling = observer_->begin(std::get<Step>(std::move(arrived)));
    deadline_ += std::chrono::steady_clock::now() - paused;
    send(static_cast<Stream&>(*this), ruling);
    if (!ruling.end) observer_->end(receive<StepEnd>(*this));
  }
}

Inventory Worker::inventory(Seconds timeout) {
  // A timeout that suits small cases can be too short for a driver to start.
  Inventory inventory = within(std::max(timeout, Seconds(10)), [&] {
    if (!is_inherited()) return answer<Inventory>(std::uint64_t{1} << 24U);
    const auto* const said = reinterpret_cast<const std::byte*>(process_->greeting.data());
    MemoryStream earlier({said, said + process_->greeting.size()});
    return receive<Inventory>(earlier);
  });
  MemoryStream copy;
  send(copy, inventory);
  greeting_.assign(reinterpret_cast<const char*>(copy.bytes().data()), copy.bytes().size());
  return inventory;
}

Response Worker::exchange(const Request& request, Seconds timeout) {
  return within(timeout, [&] {
    send(static_cast<Stream&>(*this), request);
    return answer<Response>(kMaxMessageBytes);
  });
}

StepEnd Worker::replay(const Step& step, Seconds timeout) {
  return within(timeout, [&] {
    send(static_cast<Stream&>(*this), step);
    return receive<StepEnd>(*this);
  });
}

std::string Worker::last_words(Seconds timeout) {
  ::shutdown(process_->channel.get(), SHUT_WR);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!process_->ending(std::chrono::milliseconds(10)) &&
         std::chrono::steady_clock::now() < deadline) {
    if (interruption() != 0) throw Interrupted();
    collect_output();
  }
  return take_output();
}

void Worker::read(void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t moved = moved_by(::recv(
        process_->channel.get(), static_cast<char*>(data) + done, size - done, MSG_DONTWAIT));
    if (moved == 0) wait_for(POLLIN);
    done += moved;
  }
}

void Worker::write(const void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t moved =
        moved_by(::send(process_->channel.get(), static_cast<const char*>(data) + done, size - done,
                        MSG_DONTWAIT | MSG_NOSIGNAL));
    if (moved == 0) wait_for(POLLOUT);
    done += moved;
  }
}

void Worker::wait_for(short events) {
  constexpr int kTickMilliseconds = 50;
  while (true) {
    if (interruption() != 0 || is_abandoned_) throw Interrupted();
    // A process that the driver started can keep the channel open after the worker's death.
    const bool has_ended = process_->ending({}).has_value();
    std::array<pollfd, 2> watched{{{process_->channel.get(), events, 0},
                                   {printed_is_open_ ? process_->printed.get() : -1, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), kTickMilliseconds);
    if (watched[1].revents != 0) collect_output();
    if (watched[0].revents != 0) return;
    if (has_ended) throw EndOfStream();
    if (std::chrono::steady_clock::now() > deadline_) throw DeadlinePassed();
  }
}

void Worker::collect_output() {
  // Bounded, so that an endless flood cannot keep the deadline from being seen.
  for (int piece = 0; piece < 256; ++piece) {
    std::array<char, 4096> buffer{};
    const ssize_t size =
        ::recv(process_->printed.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size == 0) printed_is_open_ = false;
    if (size <= 0) return;
    output_.append(buffer.data(), static_cast<std::size_t>(size));
    if (output_.size() <= 2 * kKeptAtEachEnd) continue;
    const std::size_t excess = output_.size() - 2 * kKeptAtEachEnd;
    output_.erase(kKeptAtEachEnd, excess);
    omitted_ += excess;
  }
}

std::string Worker::take_output() {
  collect_output();
  if (omitted_ > 0)
    output_.insert(kKeptAtEachEnd,
                   fmt::format("\n[{} bytes left out]\n", std::exchange(omitted_, 0)));
  return std::exchange(output_, "");
}

}  // namespace vclcheck
