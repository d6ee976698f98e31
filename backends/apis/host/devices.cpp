#include "backends/apis/host/devices.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <fstream>

namespace vclcheck::host {
namespace {

std::string cpu_property(const std::string& key, const std::string& otherwise) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind(key, 0) == 0 && colon != std::string::npos) return line.substr(colon + 2);
  }
  return otherwise;
}

DeviceInfo host_device() {
  DeviceInfo info;
  info.id = "openmp-cpu";
  info.backend = "openmp";
  info.name =
      fmt::format("{}, {} threads", cpu_property("model name", "CPU"), omp_get_max_threads());
  info.vendor = cpu_property("vendor_id", "unknown");
  info.driver = fmt::format("OpenMP {}, {}", _OPENMP, VCLCHECK_COMPILER);
  info.card = "cpu";
  info.is_cpu = true;
  info.fp64 = true;
  info.f32_denormals = true;
  info.memory_bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) *
                      static_cast<std::uint64_t>(::sysconf(_SC_PAGE_SIZE));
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
