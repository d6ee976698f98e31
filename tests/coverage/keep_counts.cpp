// Is linked into the instrumented LAPACK, which is preloaded into vclcheck and its workers.
// A worker normally ends by SIGKILL, and would take its counts with it.

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <initializer_list>

extern "C" void
__gcov_dump();  // NOLINT(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace {

void write_counts(int signal) {
  __gcov_dump();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

[[gnu::constructor]] void write_counts_at_the_end() {
  if (std::strstr(program_invocation_short_name, "worker") == nullptr) return;
  for (const int signal : {SIGTERM, SIGSEGV}) static_cast<void>(std::signal(signal, write_counts));
}

}  // namespace

extern "C" int kill(pid_t pid, int sig) noexcept {
  return static_cast<int>(::syscall(SYS_kill, pid, sig == SIGKILL ? SIGTERM : sig));
}
