#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

/// What a worker needs of its operating system. posix.cpp and windows.cpp each define all of it.
namespace vclcheck::os {

#ifdef _WIN32
#define VCLCHECK_REPLACEABLE
inline constexpr bool kRegistersDriversInFiles = false;
#else
/// Marks a function that a program may define anew.
#define VCLCHECK_REPLACEABLE __attribute__((weak))
inline constexpr bool kRegistersDriversInFiles = true;
#endif

/// The file of this program.
std::filesystem::path own_file();

/// An empty value removes it.
void set_variable(const std::string& name, const std::string& value);

/// A new folder that only this user can enter. Throws std::system_error.
std::filesystem::path make_private_folder(const std::filesystem::path& parent);

/// Such as "SIGSEGV".
std::string signal_name(int number);
/// Such as "was killed by SIGSEGV (Segmentation fault)".
std::string signal_ending(int number);

struct Processor {
  std::string name = "CPU";
  std::string vendor = "unknown";
};
Processor processor();

std::uint64_t physical_memory();
std::uint64_t free_memory();

/// From now on, freed blocks are used again. Fresh ones would cost a page fault for every page.
void keep_freed_memory();

/// Behind it lie pages that cannot be read, and more of them than it has itself.
std::shared_ptr<std::byte> fenced_block(std::size_t bytes);

/// Takes memory only for the pages that are touched. Null if the system does not allow that.
std::shared_ptr<std::byte> untouched_block(std::size_t bytes);

/// The flag of dlopen by which a library prefers its own symbols; zero where there is none.
extern const int kOwnSymbolsFirst;

/// Null if it cannot be loaded, and `error` then says why. It stays loaded.
void* load_library(const std::string& name, std::string& error, bool as_if_linked = false);
/// Null if it has none.
void* symbol_in(void* library, const char* name);
/// Likewise, but a preloaded library comes first, as it would for a linked one.
void* interposable_symbol_in(void* library, const char* name);

/// Where the system's OpenCL library may be.
std::vector<std::string> opencl_libraries();

}  // namespace vclcheck::os
