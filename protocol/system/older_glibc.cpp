// The static C++ runtime calls two functions that glibc 2.34 lacks. The linker sends those calls
// here, so that programs built on Debian 12 start on Ubuntu 22.04 and RHEL 9.

#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cstdint>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming,performance-no-int-to-ptr)

extern "C" std::uint32_t __wrap_arc4random() {
  std::uint32_t bits = 0;
  if (::getrandom(&bits, sizeof bits, 0) != sizeof bits) std::abort();
  return bits;
}

#if __GLIBC_PREREQ(2, 35)
/// Gives the unwinder the only thing that it asks for: the tables of the code at an address.
extern "C" int __wrap__dl_find_object(void* address, dl_find_object* result) {
  struct Search {
    std::uintptr_t address;
    std::uintptr_t tables = 0;
  } search{reinterpret_cast<std::uintptr_t>(address)};
  const auto holds_address = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
    Search& wanted = *static_cast<Search*>(data);
    bool holds = false;
    wanted.tables = 0;
    for (std::size_t i = 0; i < object->dlpi_phnum; ++i) {
      const auto& segment = object->dlpi_phdr[i];
      const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_GNU_EH_FRAME) wanted.tables = start;
      holds = holds || (segment.p_type == PT_LOAD && wanted.address - start < segment.p_memsz);
    }
    return holds ? 1 : 0;
  };
  if (::dl_iterate_phdr(holds_address, &search) == 0) return -1;
  *result = {};
  result->dlfo_eh_frame = reinterpret_cast<void*>(search.tables);
  return 0;
}
#endif

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming,performance-no-int-to-ptr)
