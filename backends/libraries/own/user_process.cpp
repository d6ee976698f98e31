#include "backends/libraries/own/user_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <boost/algorithm/string.hpp>
#include <csignal>
#include <iostream>
#include <utility>

#include "backends/worker/unsupported.hpp"
#include "protocol/system/process.hpp"

namespace vclcheck::own {

UserProcess::UserProcess(std::vector<std::string> command, const std::string& folder,
                         bool converses) {
  std::vector<char*> argv(command.size() + 1);
  std::transform(command.begin(), command.end(), argv.begin(),
                 [](std::string& word) { return word.data(); });
  auto [complaints, to_parent] = os::connected_sockets();
  Descriptor theirs;
  if (converses) std::tie(conversation_, theirs) = os::connected_sockets();
  pid_ = ::fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ == 0) {
    os::end_with_parent();
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) {
      if (converses) ::dup2(theirs.get(), stream);
    }
    if (::chdir(folder.c_str()) == 0) ::execvp(argv[0], argv.data());
    const int error = errno;
    std::_Exit(::write(to_parent.get(), &error, sizeof error) < 0 ? 126 : 127);
  }
  to_parent = Descriptor();
  if (int error = 0; ::read(complaints.get(), &error, sizeof error) > 0) {
    wait();
    throw Mishap(Outcome::Refused, fmt::format("command: cannot start '{}': {}", command[0],
                                               std::generic_category().message(error)));
  }
}

UserProcess::~UserProcess() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  wait();
}

int UserProcess::wait() {
  int status = 0;
  while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return status;
}

std::optional<std::string> UserProcess::ask(const std::string& line,
                                            const std::vector<std::string>& answers) {
  constexpr std::size_t kLongestHeld = 4096;
  const std::string question = line + '\n';
  ::send(conversation_.get(), question.data(), question.size(), MSG_NOSIGNAL);
  std::string text;
  for (char c = 0; ::read(conversation_.get(), &c, 1) == 1;) {
    if (c != '\n') {
      text += c;
      if (text.size() < 2 * kLongestHeld) continue;
      std::cout << text.substr(0, kLongestHeld);
      text.erase(0, kLongestHeld);
      continue;
    }
    boost::trim_right(text);
    for (const std::string& answer : answers) {
      if (!boost::ends_with(text, answer)) continue;
      std::cout << text.substr(0, text.size() - answer.size());
      return answer;
    }
    std::cout << std::exchange(text, "") << '\n' << std::flush;
  }
  std::cout << text;
  return std::nullopt;
}

}  // namespace vclcheck::own
