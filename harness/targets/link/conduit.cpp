#include "harness/targets/link/conduit.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"

namespace vclcheck {
namespace {

constexpr int kPipeBytes = 1 << 20;
constexpr std::size_t kKeptComplaints = 2000;

/// Gives the command's end. Ours never waits.
Descriptor make_pipe(Descriptor& own, bool command_reads) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  if (!command_reads) std::swap(ends[0], ends[1]);
  own = Descriptor(ends[1]);
  ::fcntl(own.get(), F_SETFL, O_NONBLOCK);
  ::fcntl(own.get(), F_SETPIPE_SZ, kPipeBytes);
  return Descriptor(ends[0]);
}

/// Closes the pipe at its end.
std::string_view read_some(Descriptor& pipe, std::string& room) {
  const ssize_t size = ::read(pipe.get(), room.data(), room.size());
  if (size == 0) pipe = Descriptor();
  return {room.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

Conduit::Conduit(const std::vector<std::string>& command) try
    : program_(fs::path(command.at(0)).filename()), piece_(kPipeBytes, '\0') {
  const std::array<Descriptor, 3> theirs{make_pipe(input_, true), make_pipe(output_, false),
                                         make_pipe(errors_, false)};
  process_.emplace(command, ChildProcess::Streams{{STDIN_FILENO, theirs[0].get()},
                                                  {STDOUT_FILENO, theirs[1].get()},
                                                  {STDERR_FILENO, theirs[2].get()}});
} catch (const std::system_error& error) {
  throw LinkFailure(error.what());
}

Conduit::~Conduit() {
  // The relay takes the end of its input as the sign to clean up, which it could not do if killed.
  input_ = Descriptor();
  output_ = Descriptor();
  static_cast<void>(ending(std::chrono::seconds(2)));
}

std::array<pollfd, 3> Conduit::watched(bool reads) const {
  return {{{unsent.empty() ? -1 : input_.get(), POLLOUT, 0},
           {reads ? output_.get() : -1, POLLIN, 0},
           {errors_.get(), POLLIN, 0}}};
}

std::string_view Conduit::move(bool reads) {
  if (!unsent.empty()) {
    const ssize_t written = ::write(input_.get(), unsent.data(), unsent.size());
    if (written > 0) unsent.erase(0, static_cast<std::size_t>(written));
    if (written < 0 && errno != EAGAIN && errno != EINTR) unsent.clear();
  }
  complaints_ += read_some(errors_, piece_);
  complaints_.erase(0, complaints_.size() - std::min(complaints_.size(), kKeptComplaints));
  return reads ? read_some(output_, piece_) : std::string_view();
}

LinkFailure Conduit::failure(const std::string& noise) {
  const Ending end = ending(std::chrono::seconds(2)).value_or(Ending{"closed its output"});
  move(false);
  const std::string said = boost::trim_copy(boost::erase_all_copy(noise + complaints_, "\r"));
  // ssh keeps that code for its own failures.
  constexpr int kUnreachable = 255;
  return LinkFailure(fmt::format("{} {}{}{}", program_, end.text, said.empty() ? "" : ": ", said),
                     end.code.value_or(kUnreachable) != kUnreachable);
}

std::string Conduit::output_for(std::string input, const IsCancelled& is_cancelled) {
  constexpr std::size_t kMostOutput = std::size_t{1} << 20U;
  unsent = std::move(input);
  std::string output;
  auto last_progress = std::chrono::steady_clock::now();
  for (bool has_ended = false; is_open();) {
    if (unsent.empty()) input_ = Descriptor();
    std::array<pollfd, 3> streams = watched();
    ::poll(streams.data(), streams.size(), 50);
    const std::size_t before = unsent.size();
    const std::string_view piece = move();
    // A process that it has left behind may hold its output open.
    if (std::exchange(has_ended, ending().has_value()) && piece.empty()) break;
    output += piece;
    if (unsent.size() < before) last_progress = std::chrono::steady_clock::now();
    if (is_cancelled() || output.size() > kMostOutput ||
        std::chrono::steady_clock::now() - last_progress > kPatience)
      throw LinkFailure(fmt::format("{} did not finish within {} s", program_, kPatience.count()));
  }
  return output;
}

}  // namespace vclcheck
