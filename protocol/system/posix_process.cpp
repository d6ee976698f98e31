#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <csignal>

#include "protocol/system/process.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::os {
namespace {

void treat_signals_of_lost_link(void (*handler)(int)) {
  for (const int number : {SIGHUP, SIGPIPE}) static_cast<void>(std::signal(number, handler));
}

Descriptor duplicate(int descriptor) {
  return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, kChannelDescriptor + 1));
}

class ForkedChild final : public Child {
 public:
  explicit ForkedChild(pid_t pid) : pid_(pid) { ::setpgid(pid, pid); }
  ForkedChild(const ForkedChild&) = delete;
  ForkedChild& operator=(const ForkedChild&) = delete;
  ~ForkedChild() override { ::waitpid(pid_, nullptr, WNOHANG); }

  void close_input() override { ::shutdown(input.get(), SHUT_WR); }

  void kill() override {
    ::kill(-pid_, SIGKILL);
    // A process that has left the group may still hold the other ends.
    for (const Descriptor* socket : {&output, &printed}) ::shutdown(socket->get(), SHUT_RDWR);
  }

  Ending wait() override {
    siginfo_t info{};
    // It is not reaped yet, so that its group's number cannot pass to another process.
    while (::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOWAIT) != 0) {
      if (errno != EINTR) return {"ended"};
    }
    if (info.si_code == CLD_EXITED) return {"exited with code " + std::to_string(info.si_status)};
    return {signal_ending(info.si_status), signal_name(info.si_status)};
  }

 private:
  pid_t pid_;
};

}  // namespace

std::pair<Descriptor, Descriptor> connected_sockets() {
#ifdef SOCK_CLOEXEC
  constexpr int kType = SOCK_STREAM | SOCK_CLOEXEC;
#else
  constexpr int kType = SOCK_STREAM;
#endif
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, kType, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  // The more of an operand fits, the less often each side waits for the other. The system caps it.
  constexpr int kRoom = 4 << 20;
  for (const int end : ends) {
    ::fcntl(end, F_SETFD, FD_CLOEXEC);
    ::setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kRoom, sizeof kRoom);
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void end_with_parent() {
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

Ends take_standard_streams() {
  treat_signals_of_lost_link(SIG_IGN);
  return {STDIN_FILENO, STDOUT_FILENO};
}

Ends take_channel() {
  end_with_parent();
  ::fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  return {kChannelDescriptor, kChannelDescriptor};
}

std::unique_ptr<Child> Child::start() {
  auto [channel, their_channel] = connected_sockets();
  auto [printed, their_printed] = connected_sockets();
  const pid_t pid = ::fork();
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid > 0) {
    auto child = std::make_unique<ForkedChild>(pid);
    child->input = duplicate(channel.get());
    child->output = std::move(channel);
    child->printed = std::move(printed);
    return child;
  }
  ::setpgid(0, 0);
  end_with_parent();
  treat_signals_of_lost_link(SIG_DFL);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(their_printed.get(), stream);
  ::dup2(Descriptor(::open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  // Any of these may have the channel's number.
  const Descriptor kept = duplicate(their_channel.get());
  for (Descriptor* each : {&channel, &their_channel, &printed, &their_printed})
    *each = Descriptor();
  ::dup2(kept.get(), kChannelDescriptor);
#ifdef __APPLE__
  // Its frameworks do not work in a forked process.
  become({own_file(), kChildArgument});
#endif
  return nullptr;
}

void become(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(),
                 [](auto& word) { return word.data(); });
  ::fcntl(kChannelDescriptor, F_SETFD, 0);
  ::execvp(words[0], words.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + command[0]);
}

}  // namespace vclcheck::os
