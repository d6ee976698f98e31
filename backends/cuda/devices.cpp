#include <cuda_runtime.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include <viennacl/backend/mem_handle.hpp>

#include "backends/worker/backend.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck::backend {
namespace {

int selected_ordinal = -1;

std::string error_text(cudaError_t status) {
  return fmt::format("{}: {}", cudaGetErrorName(status), cudaGetErrorString(status));
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(error_text(status));
}

/// CUDA itself tells only its API level, which many driver releases share; NVML has the release.
std::string driver_release() {
  const std::unique_ptr<void, int (*)(void*)> nvml(::dlopen("libnvidia-ml.so.1", RTLD_LAZY),
                                                   ::dlclose);
  if (!nvml) return "";
  auto* const start = reinterpret_cast<int (*)()>(::dlsym(nvml.get(), "nvmlInit_v2"));
  auto* const stop = reinterpret_cast<int (*)()>(::dlsym(nvml.get(), "nvmlShutdown"));
  auto* const version =
      reinterpret_cast<int (*)(char*, unsigned)>(::dlsym(nvml.get(), "nvmlSystemGetDriverVersion"));
  if (start == nullptr || stop == nullptr || version == nullptr || start() != 0) return "";
  std::array<char, 96> text{};
  version(text.data(), text.size() - 1);
  stop();
  return fmt::format("{} ", text.data());
}

DeviceInfo describe_device(int ordinal, const std::string& driver) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal));
  DeviceInfo info;
  info.backend = "cuda";
  info.name = properties.name;
  info.vendor = "NVIDIA Corporation";
  info.driver = driver;
  info.card = fmt::format("{:04x}-{:02x}-{:02x}", properties.pciDomainID, properties.pciBusID,
                          properties.pciDeviceID);
  info.id = make_device_id("cuda", info.name + " " + info.card);
  info.fp64 = true;
  info.f32_denormals = true;
  info.memory_bytes = properties.totalGlobalMem;
  info.max_buffer_bytes = properties.totalGlobalMem;
  return info;
}

}  // namespace

Inventory discover() {
  int api = 0;
  if (cudaDriverGetVersion(&api) != cudaSuccess || api == 0) {
    return {{}, "no NVIDIA driver is installed"};
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return {{}, error_text(status)};
  const std::string driver =
      fmt::format("{}(CUDA {}.{})", driver_release(), api / 1000, api % 1000 / 10);
  Inventory inventory;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    inventory.devices.push_back(describe_device(ordinal, driver));
  }
  number_equal_ids(inventory.devices);
  return inventory;
}

DeviceInfo select(const std::string& id) {
  const Inventory inventory = discover();
  for (std::size_t i = 0; i < inventory.devices.size(); ++i) {
    if (inventory.devices[i].id != id) continue;
    selected_ordinal = static_cast<int>(i);
    check(cudaSetDevice(selected_ordinal));
    return inventory.devices[i];
  }
  throw std::runtime_error("there is no CUDA device " + id + ". " + inventory.note);
}

void synchronize() {
  check(cudaDeviceSynchronize());
  check(cudaGetLastError());  // ViennaCL ignores what cudaMemcpy returns.
}

bool owns(const viennacl::backend::mem_handle& memory) {
  if (memory.get_active_handle_id() != viennacl::CUDA_MEMORY) return false;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory.cuda_handle().get()));
  return attributes.type == cudaMemoryTypeDevice && attributes.device == selected_ordinal;
}

}  // namespace vclcheck::backend
