#include <windows.h>

#include <array>
#include <cstdlib>
#include <random>
#include <system_error>

#include "protocol/system/system.hpp"

namespace vclcheck::os {
namespace {

MEMORYSTATUSEX memory_status() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  ::GlobalMemoryStatusEx(&status);
  return status;
}

std::string processor_property(const char* name, const std::string& otherwise) {
  std::array<char, 256> text{};
  auto size = static_cast<DWORD>(text.size());
  const LSTATUS status =
      ::RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", name,
                     RRF_RT_REG_SZ, nullptr, text.data(), &size);
  const std::string found = status == ERROR_SUCCESS ? text.data() : otherwise;
  return found.substr(0, found.find_last_not_of(' ') + 1);
}

}  // namespace

std::filesystem::path own_file() {
  std::wstring name(32768, L'\0');
  name.resize(::GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

void set_variable(const std::string& name, const std::string& value) {
  ::_wputenv_s(std::filesystem::u8path(name).c_str(), std::filesystem::u8path(value).c_str());
}

// Each user has a temporary folder of their own, whose rights this one inherits.
std::filesystem::path make_private_folder(const std::filesystem::path& parent) {
  while (true) {
    std::filesystem::path folder = parent / ("vclcheck-" + std::to_string(std::random_device()()));
    if (std::filesystem::create_directory(folder)) return folder;
  }
}

Processor processor() {
  const Processor unknown;
  return {processor_property("ProcessorNameString", unknown.name),
          processor_property("VendorIdentifier", unknown.vendor)};
}

std::uint64_t physical_memory() {
  return memory_status().ullTotalPhys;
}

std::uint64_t free_memory() {
  return memory_status().ullAvailPhys;
}

void keep_freed_memory() {}

std::shared_ptr<std::byte> fenced_block(std::size_t bytes) {
  constexpr std::size_t kPage = 4096;
  const std::size_t usable = (bytes + kPage - 1) / kPage * kPage;
  void* const pages = ::VirtualAlloc(nullptr, 2 * usable + kPage, MEM_RESERVE, PAGE_NOACCESS);
  if (pages == nullptr) throw std::bad_alloc();
  std::shared_ptr<std::byte> block(
      static_cast<std::byte*>(pages) + (usable - bytes),
      [pages](std::byte* /*start*/) { ::VirtualFree(pages, 0, MEM_RELEASE); });
  if (usable > 0 && ::VirtualAlloc(pages, usable, MEM_COMMIT, PAGE_READWRITE) == nullptr)
    throw std::bad_alloc();
  return block;
}

// Windows charges for all pages that can be written.
std::shared_ptr<std::byte> untouched_block(std::size_t /*bytes*/) {
  return nullptr;
}

const int kOwnSymbolsFirst = 0;

void* load_library(const std::string& name, std::string& error, bool /*as_if_linked*/) {
  // Never from the current folder, which may hold a user's files.
  HMODULE library = ::LoadLibraryExA(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr)
    error = std::system_category().message(static_cast<int>(::GetLastError()));
  return library;
}

void* symbol_in(void* library, const char* name) {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(library), name));
}

void* interposable_symbol_in(void* library, const char* name) {
  return symbol_in(library, name);
}

std::vector<std::string> opencl_libraries() {
  return {"OpenCL.dll"};
}

}  // namespace vclcheck::os
