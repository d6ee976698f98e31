#include "backends/apis/host/devices.hpp"

#include <fmt/format.h>
#include <omp.h>

#include "protocol/system/system.hpp"

namespace vclcheck::host {
namespace {

/// On a busy machine, threads that spin starve each other into timeouts. The runtime reads this in
/// a constructor of its own.
[[gnu::constructor(101)]] void let_waiting_threads_sleep() {
  if (std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  os::set_variable("OMP_WAIT_POLICY", "passive");
  // Some microseconds bridge the gaps between a library's loops, which waking a thread does not.
  if (std::getenv("GOMP_SPINCOUNT") == nullptr) os::set_variable("GOMP_SPINCOUNT", "1000");
}

DeviceInfo host_device() {
  const os::Processor processor = os::processor();
  DeviceInfo info;
  info.id = "openmp-cpu";
  info.backend = "openmp";
  info.name = fmt::format("{}, {} threads", processor.name, omp_get_max_threads());
  info.vendor = processor.vendor;
  info.driver = fmt::format("OpenMP {}, {}", _OPENMP, VCLCHECK_COMPILER);
  info.card = "cpu";
  info.is_cpu = true;
  info.fp64 = true;
  info.f32_denormals = true;
  info.memory_bytes = os::physical_memory();
  info.max_buffer_bytes = info.memory_bytes;
  return info;
}

}  // namespace

Inventory discover() {
  return {{host_device()}, ""};
}

DeviceInfo select(const std::string& id) {
  DeviceInfo info = host_device();
  if (id != info.id) throw std::runtime_error("there is no OpenMP device " + id);
  return info;
}

}  // namespace vclcheck::host
