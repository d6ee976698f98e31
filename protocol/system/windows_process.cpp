#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdio>
#include <map>
#include <sstream>

#include "protocol/system/process.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::os {
namespace {

/// Holds the numbers of the channel's two handles.
constexpr const char* kChannelVariable = "VCLCHECK_CHANNEL";

using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;

void require(BOOL succeeded, const char* call) {
  if (succeeded == FALSE)
    throw std::system_error(static_cast<int>(::GetLastError()), std::system_category(), call);
}

int descriptor_of(std::intptr_t handle) {
  return ::_open_osfhandle(handle, _O_BINARY | _O_NOINHERIT);
}

/// Gives the child's end.
Handle make_pipe(Descriptor& own, bool child_reads) {
  std::array<HANDLE, 2> ends{};
  require(::CreatePipe(&ends[0], &ends[1], nullptr, 1U << 20U), "CreatePipe");
  if (!child_reads) std::swap(ends[0], ends[1]);
  own = Descriptor(descriptor_of(reinterpret_cast<std::intptr_t>(ends[1])));
  ::SetHandleInformation(ends[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return {ends[0], ::CloseHandle};
}

/// A crash gets the name of its signal elsewhere, so that known issues hold here too.
Ending ending_with(DWORD code) {
  static const std::map<DWORD, std::pair<const char*, const char*>> crashes{
      {3, {"SIGABRT", "abort"}},
      {0xC0000005, {"SIGSEGV", "access violation"}},
      {0xC000001D, {"SIGILL", "illegal instruction"}},
      {0xC0000094, {"SIGFPE", "integer division by zero"}},
      {0xC0000095, {"SIGFPE", "integer overflow"}},
      {0xC00000FD, {"SIGSEGV", "stack overflow"}},
      {0xC0000374, {"SIGABRT", "heap corruption"}},
      {0xC0000409, {"SIGABRT", "failed check of the runtime"}}};
  const auto found = crashes.find(code);
  if (found == crashes.end()) return {"exited with code " + std::to_string(code)};
  const auto [signal, title] = found->second;
  return {std::string("was killed by ") + signal + " (" + title + ")", signal};
}

class ChildInJob final : public Child {
 public:
  ChildInJob() {
    const Handle theirs_to_read = make_pipe(input, true);
    const Handle theirs_to_write = make_pipe(output, false);
    const Handle theirs_to_print = make_pipe(printed, false);
    std::ostringstream numbers;
    numbers << reinterpret_cast<std::intptr_t>(theirs_to_read.get()) << ' '
            << reinterpret_cast<std::intptr_t>(theirs_to_write.get());
    set_variable(kChannelVariable, numbers.str());

    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    require(::SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits,
                                      sizeof limits),
            "SetInformationJobObject");
    STARTUPINFOW streams{};
    streams.cb = sizeof streams;
    streams.dwFlags = STARTF_USESTDHANDLES;
    streams.hStdOutput = streams.hStdError = theirs_to_print.get();
    std::wstring words = L"worker " + std::filesystem::path(kChildArgument).wstring();
    PROCESS_INFORMATION started{};
    require(::CreateProcessW(own_file().c_str(), words.data(), nullptr, nullptr, TRUE,
                             DETACHED_PROCESS, nullptr, nullptr, &streams, &started),
            "CreateProcess");
    ::CloseHandle(started.hThread);
    process_.reset(started.hProcess);
    // It starts nothing until it has its order.
    require(::AssignProcessToJobObject(job_.get(), process_.get()), "AssignProcessToJobObject");
  }

  void close_input() override { input = Descriptor(); }
  void kill() override { ::TerminateJobObject(job_.get(), 1); }

  Ending wait() override {
    DWORD code = 0;
    ::WaitForSingleObject(process_.get(), INFINITE);
    ::GetExitCodeProcess(process_.get(), &code);
    return ending_with(code);
  }

 private:
  Handle job_{::CreateJobObjectW(nullptr, nullptr), ::CloseHandle};
  Handle process_{nullptr, ::CloseHandle};
};

LONG WINAPI end_with_code(EXCEPTION_POINTERS* crash) {
  ::TerminateProcess(::GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

Ends take_standard_streams() {
  for (const int stream : {0, 1}) ::_setmode(stream, _O_BINARY);
  for (const DWORD stream : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
    ::SetHandleInformation(::GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0);
  return {0, 1};
}

Ends take_channel() {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  ::SetUnhandledExceptionFilter(end_with_code);
  for (const int stream : {1, 2}) ::_setmode(stream, _O_BINARY);
  const char* numbers = std::getenv(kChannelVariable);
  std::array<std::intptr_t, 2> handles{};
  std::istringstream(numbers != nullptr ? numbers : "") >> handles[0] >> handles[1];
  return {descriptor_of(handles[0]), descriptor_of(handles[1])};
}

std::unique_ptr<Child> Child::start() {
  return std::make_unique<ChildInJob>();
}

void become(std::vector<std::string> command) {
  throw std::runtime_error("cannot start " + command[0] + " around a worker on Windows");
}

}  // namespace vclcheck::os
