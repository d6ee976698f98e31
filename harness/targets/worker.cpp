#include "harness/targets/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include "harness/base/interruption.hpp"
#include "protocol/link.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kKeptAtEachEnd = 3000;

struct DeadlinePassed : std::exception {};

/// The bytes that a call moved; throws if none ever will again.
std::size_t moved_by(ssize_t result) {
  if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR)) throw EndOfStream();
  return result > 0 ? static_cast<std::size_t>(result) : 0;
}

/// Beside the request's buffers come the library's own forms of them, and a result whose size only
/// the device knows.
std::uint64_t most_bytes_of_response(const Request& request) {
  std::uint64_t bytes = std::uint64_t{1} << 30U;
  for (const Buffer& buffer : request.buffers) bytes += 8 * buffer.size();
  return std::min(bytes, kMaxMessageBytes);
}

}  // namespace

Worker::Worker(const Launch& launch, StepObserver* observer, const Launcher& launcher)
    : observer_(observer), link_(launcher.is_linked() ? "the link to " + launcher.host() : "") {
  try {
    process_ = launcher.launch(launch);
  } catch (const std::system_error& error) {
    throw WorkerFailure(Status::Error, error.what(), "");
  }
}

void Worker::lose_link(const std::string& why) {
  WorkerFailure failure(Status::Error, fmt::format("{} was lost: {}", link_, why), take_output());
  failure.is_of_link = true;
  throw WorkerFailure(failure);
}

template <typename Talk>
auto Worker::within(Seconds timeout, Talk talk) {
  deadline_ = std::chrono::steady_clock::now() + timeout;
  try {
    return talk();
  } catch (const DeadlinePassed&) {
    if (process_->is_link_silent()) lose_link("it gave no sign of life");
    throw WorkerFailure(Status::Timeout,
                        fmt::format("the worker gave no answer within {:g} s", timeout.count()),
                        take_output());
  } catch (const EndOfStream&) {
    const Ending ending =
        process_->ending(std::chrono::seconds(5)).value_or(Ending{"closed its channel"});
    // A scheduler signals all processes of a job at once.
    if (interruption() != 0) throw Interrupted();
    if (ending.is_of_link) lose_link(ending.text);
    throw WorkerFailure(Status::Crash, "the worker " + ending.text, take_output(), ending.signal);
  } catch (const ProtocolError& error) {
    throw WorkerFailure(Status::Crash,
                        std::string("the worker's answer is corrupt: ") + error.what(),
                        take_output());
  } catch (const std::bad_alloc&) {
    throw WorkerFailure(Status::Error, "the worker's answer is too large for the host's memory",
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
    return is_inherited() ? decoded<Inventory>(process_->greeting)
                          : answer<Inventory>(std::uint64_t{1} << 24U);
  });
  greeting_ = encoded(inventory);
  return inventory;
}

Response Worker::exchange(const Request& request, Seconds timeout) {
  return within(timeout, [&] {
    send(static_cast<Stream&>(*this), request);
    return received_for(request);
  });
}

void Worker::send_ahead(const Request& request, Seconds timeout) try {
  deadline_ = std::chrono::steady_clock::now() + timeout;
  if (takes_requests_) send(static_cast<Stream&>(*this), request);
} catch (const EndOfStream&) {
  takes_requests_ = false;
} catch (const DeadlinePassed&) {
  takes_requests_ = false;
}

Response Worker::response_to(const Request& request, Seconds timeout) {
  return within(timeout, [&] { return received_for(request); });
}

Response Worker::received_for(const Request& request) {
  has_seen_end_of_case_ = false;
  auto response = answer<Response>(most_bytes_of_response(request));
  if (link_.empty()) return response;
  flip_against(request.buffers, response.buffers);
  await_end_of_case();
  return response;
}

/// The mark travels apart from the response. A driver may have closed the stream that it takes.
void Worker::await_end_of_case() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  collect_output();
  while (!has_seen_end_of_case_ && printed_is_open_ &&
         std::chrono::steady_clock::now() < deadline) {
    pollfd watched{process_->printed.get(), POLLIN, 0};
    ::poll(&watched, 1, 50);
    collect_output();
  }
}

StepEnd Worker::replay(const Step& step, Seconds timeout) {
  return within(timeout, [&] {
    send(static_cast<Stream&>(*this), step);
    return receive<StepEnd>(*this);
  });
}

std::string Worker::last_words(Seconds timeout) {
  has_seen_end_of_case_ = false;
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
    std::array<pollfd, 2> watched{
        {{process_->channel.get(), events, 0},
         {printed_is_open_ && !has_seen_end_of_case_ ? process_->printed.get() : -1, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), kTickMilliseconds);
    if (watched[1].revents != 0) collect_output();
    if (watched[0].revents != 0) return;
    if (has_ended) throw EndOfStream();
    if (std::chrono::steady_clock::now() > deadline_) throw DeadlinePassed();
  }
}

void Worker::collect_output() {
  // Bounded, so that an endless flood cannot keep the deadline from being seen.
  for (int piece = 0; piece < 256 && !has_seen_end_of_case_; ++piece) {
    std::array<char, 4096> buffer{};
    const int socket = process_->printed.get();
    const ssize_t size = ::recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT | MSG_PEEK);
    if (size == 0) printed_is_open_ = false;
    if (size <= 0) return;
    const std::string_view text(buffer.data(), static_cast<std::size_t>(size));
    const std::size_t mark = link_.empty() ? std::string::npos : text.find(kEndOfCase);
    has_seen_end_of_case_ = mark != std::string::npos;
    output_ += text.substr(0, mark);
    ::recv(socket, buffer.data(), has_seen_end_of_case_ ? mark + 1 : text.size(), MSG_DONTWAIT);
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
