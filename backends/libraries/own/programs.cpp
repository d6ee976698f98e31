// A user's program, which gets its operands in a folder and leaves its results there.

#include <fmt/format.h>
#include <sys/wait.h>

#include <fstream>

#include "backends/libraries/own/offer.hpp"
#include "backends/libraries/own/user_process.hpp"
#include "protocol/scratch_folder.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::own {
namespace {

namespace fs = std::filesystem;

/// The harness's, which removes what a killed worker leaves behind.
std::optional<fs::path> scratch_parent;

void check_ending(int status) {
  constexpr int kSkipped = 77;
  if (WIFSIGNALED(status))
    throw Mishap(Outcome::Crashed, "it " + os::signal_ending(WTERMSIG(status)), WTERMSIG(status));
  if (WEXITSTATUS(status) == kSkipped)
    throw Unsupported("the program declined the case with exit code 77");
  if (WEXITSTATUS(status) != 0)
    throw Mishap(Outcome::Error, fmt::format("it exited with code {}", WEXITSTATUS(status)));
}

std::string content_of(const fs::path& path, const ProgramOutput& output) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error)
    throw Mishap(Outcome::Error,
                 "it wrote no " + output.name + " into the folder that it was given");
  // The widest element has 16 bytes.
  if (size > 16 * output.rows * output.cols + (std::uintmax_t{1} << 24U))
    throw Mishap(Outcome::Error,
                 fmt::format("its {} is far too large, with {} bytes", output.name, size));
  std::string content(size, '\0');
  std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
  return content;
}

/// A replayed request may come from anyone, and must not reach outside the folder.
fs::path file_in(const ScratchFolder& folder, const std::string& name) {
  if (name != fs::path(name).filename())
    throw Mishap(Outcome::Refused, "the request names a file outside the program's folder");
  return folder.path() / name;
}

/// A program that has ended is started again for the next case.
void ask_living(const ProgramRun& program, const fs::path& folder) {
  static const std::vector<std::string> answers{"vclcheck: done", "vclcheck: skip",
                                                "vclcheck: error"};
  static std::map<std::pair<std::string, std::vector<std::string>>, std::optional<UserProcess>>
      living;
  std::optional<UserProcess>& process = living[{program.folder, program.command}];
  if (!process) process.emplace(program.command, program.folder, true);
  const std::optional<std::string> answer = process->ask(folder, answers);
  if (answer == answers[0]) return;
  if (answer == answers[1]) throw Unsupported("the program declined the case");
  if (answer) throw Mishap(Outcome::Error, "it reported an error");
  const int status = process->wait();
  process.reset();
  check_ending(status);
  throw Mishap(Outcome::Error, "it ended, and did not print " + answers[0]);
}

}  // namespace

void run_program(Job& job) {
  const ProgramRun& program = job.request().program.value();
  const ScratchFolder folder(scratch_parent.value_or(fs::temp_directory_path()));
  for (const File& input : program.inputs) {
    if (!(std::ofstream(file_in(folder, input.name), std::ios::binary)
          << input.content << std::flush))
      throw std::system_error(errno, std::generic_category(), folder.path() / input.name);
  }
  ::setenv("VCLCHECK_DEVICE_ID", job.device().info().id.c_str(), 1);
  ::setenv("VCLCHECK_DEVICE_NAME", job.device().info().name.c_str(), 1);
  std::vector<std::string> command = program.command;
  command.push_back(folder.path());
  job.timed([&] {
    if (program.stays_alive) return ask_living(program, folder.path());
    check_ending(UserProcess(command, program.folder, false).wait());
  });
  for (const ProgramOutput& output : program.outputs)
    job.emit({output.name, content_of(file_in(folder, output.name), output)});
}

Library load_own(const std::vector<std::string>& settings) {
  if (!settings.empty()) scratch_parent = settings.back();
  return {contract::OwnCode::kName};
}

}  // namespace vclcheck::own
