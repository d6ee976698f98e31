#pragma once

#include <viennacl/forwards.h>
#include <viennacl/backend/memory.hpp>

#include "backends/worker/job.hpp"
#include "protocol/contract.hpp"

namespace vclcheck {

/// Its copies share one allocation.
using Handle = viennacl::backend::mem_handle;

/// Transfers go through ViennaCL, as those of its users do.
class ViennaclMemory final : public Memory {
 public:
  // NOLINTNEXTLINE(modernize-pass-by-value): a handle cannot be moved.
  explicit ViennaclMemory(const Handle& handle) : handle_(handle) {}

  [[nodiscard]] Handle& handle() { return handle_; }
  void write(std::size_t offset, std::size_t size, const void* data) override;
  /// Throws unless the memory lies on the selected device.
  void read(std::size_t offset, std::size_t size, void* data) const override;
  void copy(std::size_t offset, std::size_t size, const Memory& source,
            std::size_t source_offset) override;

 private:
  Handle handle_;
};

Handle& handle_of(const Job& job, contract::Role role);

/// Job::watch for all of a container of ViennaCL's.
void watch(Job& job, contract::Role role, const Handle& handle);

}  // namespace vclcheck
