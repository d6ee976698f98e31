#include "harness/targets/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "protocol/messages.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck {

namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(), [](auto& t) { return t.data(); });
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& search_paths) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (search_paths.count(std::string(*entry, std::strcspn(*entry, "="))) == 0)
      entries.emplace_back(*entry);
  }
  for (const auto& [name, first] : search_paths) {
    const char* others = std::getenv(name.c_str());
    std::string& entry = entries.emplace_back(fmt::format("{}={}", name, first));
    if (others != nullptr && *others != 0) entry += fmt::format(":{}", others);
  }
  return entries;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> command, const Streams& streams,
                           const std::map<std::string, std::string>& search_paths) {
  const std::vector<char*> argv = pointers_to(command);
  std::vector<std::string> environment = environment_with(search_paths);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [theirs, ours] : streams)
    posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  if (streams.count(STDIN_FILENO) == 0)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // In its own group, Ctrl-C does not reach it and so does not look like a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a wrong format string could throw.
ChildProcess::~ChildProcess() {
  if (pid_ == 0) return;
  ::kill(-pid_, SIGKILL);
  // A process that is stuck inside a kernel driver cannot be killed, and is left behind.
  if (ending(std::chrono::seconds(5))) ::waitpid(pid_, nullptr, WNOHANG);
}

std::optional<Ending> ChildProcess::ending(std::chrono::milliseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    siginfo_t info{};
    // It is not reaped yet, so that its group's number cannot pass to another process.
    if (::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0)
      return Ending{"ended"};
    if (info.si_pid != 0 && info.si_code == CLD_EXITED)
      return Ending{fmt::format("exited with code {}", info.si_status), "", info.si_status};
    if (info.si_pid != 0)
      return Ending{os::signal_ending(info.si_status), os::signal_name(info.si_status)};
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace vclcheck
