#include "backends/apis/host/devices.hpp"

#include <omp.h>

#include "backends/apis/host/compare.hpp"
#include "backends/libraries/viennacl/backend.hpp"
#include "backends/worker/adapter.hpp"
#include "backends/worker/threads.hpp"

namespace vclcheck {
namespace {

const ThreadSetting kThreadSetting([](std::size_t count) {
  const auto before = static_cast<std::size_t>(omp_get_max_threads());
  omp_set_num_threads(static_cast<int>(count));
  return before;
});

}  // namespace

Inventory adapter::discover() {
  return host::discover();
}

std::optional<std::string> adapter::limit_behind(const std::exception& /*error*/,
                                                 ScalarType /*type*/) {
  return std::nullopt;
}

DeviceInfo backend::select(const std::string& id) {
  return host::select(id);
}

void backend::synchronize() {}  // Host operations return when they are done.

void backend::compare(const BitComparison<Handle&>& comparison) {
  host::compare(comparison.with_handles(
      [](Handle& handle) { return reinterpret_cast<std::byte*>(handle.ram_handle().get()); }));
}

std::optional<std::uint64_t> backend::free_bytes(const DeviceInfo& /*selected*/) {
  return std::nullopt;
}

bool backend::owns(const Handle& handle) {
  return handle.get_active_handle_id() == viennacl::MAIN_MEMORY;
}

}  // namespace vclcheck
