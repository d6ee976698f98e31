#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <system_error>

#include "protocol/system/system.hpp"

namespace vclcheck::os {
namespace {

/// From a file of lines like "key : value".
std::string property_in(const char* path, const std::string& key, const std::string& otherwise) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind(key, 0) == 0 && colon != std::string::npos) return line.substr(colon + 2);
  }
  return otherwise;
}

std::size_t page_size() {
  return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

}  // namespace

std::filesystem::path own_file() {
#ifdef __APPLE__
  std::array<char, 4096> name{};
  auto size = static_cast<std::uint32_t>(name.size());
  _NSGetExecutablePath(name.data(), &size);
  return std::filesystem::canonical(name.data());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

void set_variable(const std::string& name, const std::string& value) {
  value.empty() ? ::unsetenv(name.c_str()) : ::setenv(name.c_str(), value.c_str(), 1);
}

std::filesystem::path make_private_folder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent) / "vclcheck-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

std::string signal_name(int number) {
  static const std::map<int, const char*> names{
      {SIGABRT, "ABRT"}, {SIGALRM, "ALRM"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGHUP, "HUP"},
      {SIGILL, "ILL"},   {SIGINT, "INT"},   {SIGKILL, "KILL"}, {SIGPIPE, "PIPE"}, {SIGQUIT, "QUIT"},
      {SIGSEGV, "SEGV"}, {SIGSYS, "SYS"},   {SIGTERM, "TERM"}, {SIGTRAP, "TRAP"}, {SIGUSR1, "USR1"},
      {SIGUSR2, "USR2"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}};
  const auto found = names.find(number);
  return "SIG" + (found != names.end() ? found->second : std::to_string(number));
}

std::string signal_ending(int number) {
  return "was killed by " + signal_name(number) + " (" + ::strsignal(number) + ")";
}

Processor processor() {
  constexpr const char* kFile = "/proc/cpuinfo";
  const Processor unknown;
  // Arm's kernels name no model.
  return {property_in(kFile, "model name", property_in(kFile, "Hardware", unknown.name)),
          property_in(kFile, "vendor_id", unknown.vendor)};
}

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * page_size();
}

std::uint64_t free_memory() {
  const std::string kibibytes = property_in("/proc/meminfo", "MemAvailable", "");
  return kibibytes.empty() ? physical_memory() / 2 : 1024 * std::stoull(kibibytes);
}

void keep_freed_memory() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 32 * 1024 * 1024);
  ::mallopt(M_TRIM_THRESHOLD, 256 * 1024 * 1024);
#endif
}

std::shared_ptr<std::byte> fenced_block(std::size_t bytes) {
  const std::size_t page = page_size();
  const std::size_t usable = (bytes + page - 1) / page * page;
  const std::size_t length = 2 * usable + page;
  void* const pages = ::mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)  // NOLINT(performance-no-int-to-ptr)
    throw std::system_error(errno, std::generic_category(), "mmap");
  std::shared_ptr<std::byte> block(
      static_cast<std::byte*>(pages) + (usable - bytes),
      [pages, length](std::byte* /*start*/) { ::munmap(pages, length); });
  if (::mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), "mprotect");
  return block;
}

std::shared_ptr<std::byte> untouched_block(std::size_t bytes) {
  void* const pages = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
#ifdef MADV_NOHUGEPAGE
  ::madvise(pages, bytes, MADV_NOHUGEPAGE);
#endif
  return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { ::munmap(start, bytes); }};
}

#ifdef RTLD_DEEPBIND
const int kOwnSymbolsFirst = RTLD_DEEPBIND;
#else
const int kOwnSymbolsFirst = 0;
#endif

void* load_library(const std::string& name, std::string& error, bool as_if_linked) {
  void* const library =
      ::dlopen(name.c_str(), RTLD_LAZY | (as_if_linked ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == nullptr) error = ::dlerror();
  return library;
}

void* symbol_in(void* library, const char* name) {
  return ::dlsym(library, name);
}

void* interposable_symbol_in(void* library, const char* name) {
  void* const preloaded = ::dlsym(RTLD_NEXT, name);
  return preloaded != nullptr ? preloaded : symbol_in(library, name);
}

std::vector<std::string> opencl_libraries() {
#ifdef __APPLE__
  return {"/System/Library/Frameworks/OpenCL.framework/OpenCL"};
#else
  std::vector<std::string> names{"libOpenCL.so.1", "libOpenCL.so"};
  // Android has no loader. These are the drivers of Adreno, Mali and PowerVR.
  for (const char* folder : {"/vendor/lib64/", "/system/vendor/lib64/", "/system/lib64/"}) {
    for (const char* driver : {"libOpenCL.so", "egl/libGLES_mali.so", "libPVROCL.so"})
      names.push_back(std::string(folder) + driver);
  }
  return names;
#endif
}

}  // namespace vclcheck::os
