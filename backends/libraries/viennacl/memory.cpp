#include "backends/libraries/viennacl/memory.hpp"

#include "backends/libraries/viennacl/backend.hpp"

namespace vclcheck {

void ViennaclMemory::write(std::size_t offset, std::size_t size, const void* data) {
  viennacl::backend::memory_write(handle_, offset, size, data);
}

void ViennaclMemory::read(std::size_t offset, std::size_t size, void* data) const {
  if (!backend::owns(handle_)) throw std::runtime_error("an operand is not on the selected device");
  viennacl::backend::memory_read(handle_, offset, size, data);
}

void ViennaclMemory::copy(std::size_t offset, std::size_t size, const Memory& source,
                          std::size_t source_offset) {
  viennacl::backend::memory_copy(dynamic_cast<const ViennaclMemory&>(source).handle_, handle_,
                                 source_offset, offset, size);
}

Handle& handle_of(const Job& job, contract::Role role) {
  return dynamic_cast<ViennaclMemory&>(job.memory(role)).handle();
}

void watch(Job& job, contract::Role role, const Handle& handle) {
  if (handle.raw_size() == 0) return;
  job.watch(role, std::make_unique<ViennaclMemory>(handle), handle.raw_size());
}

}  // namespace vclcheck
