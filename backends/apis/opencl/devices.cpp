#include "backends/apis/opencl/devices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/apis/mig.hpp"
#include "backends/apis/opencl/address.hpp"
#include "backends/apis/opencl/icd_files.hpp"
#include "backends/apis/opencl/query.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck::opencl {
namespace {

struct Platform {
  std::string name;
  cl_platform_id handle;
};

std::string platform_word(const std::string& platform_name) {
  if (platform_name == "Portable Computing Language") return "pocl";
  return platform_name.substr(0, platform_name.find(' '));
}

void describe_arithmetic(cl_device_id device, DeviceInfo& info) {
  const std::string extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  const auto offers = [&](const char* name) { return extensions.find(name) != std::string::npos; };
  const auto f32 = query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG).value_or(0);
  info.fp64 = offers("cl_khr_fp64") || offers("cl_amd_fp64");
  info.f32_denormals = (f32 & CL_FP_DENORM) != 0;
  // The full profile demands the other three, whatever a driver says.
  info.embedded_profile = device_text(device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
  info.f32_rounds_to_nearest = !info.embedded_profile || (f32 & CL_FP_ROUND_TO_NEAREST) != 0;
  info.f32_infinities = !info.embedded_profile || (f32 & CL_FP_INF_NAN) != 0;
  info.int64 = !info.embedded_profile || offers("cles_khr_int64");
}

/// All but the id and the card. Throws FailedQuery if the device cannot be used.
DeviceInfo describe_device(cl_device_id device, const std::string& platform_name) {
  const auto type = query<cl_device_type>(device, CL_DEVICE_TYPE).value_or(0);
  DeviceInfo info;
  info.backend = "opencl";
  info.name = device_text(device, CL_DEVICE_NAME);
  if (query<cl_bool>(device, CL_DEVICE_AVAILABLE) == cl_bool{CL_FALSE}) {
    throw FailedQuery(info.name, CL_DEVICE_NOT_AVAILABLE);
  }
  if (query<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == cl_bool{CL_FALSE}) {
    throw FailedQuery(info.name, CL_COMPILER_NOT_AVAILABLE);
  }
  info.vendor = device_text(device, CL_DEVICE_VENDOR);
  info.driver = platform_name + " " + device_text(device, CL_DRIVER_VERSION);
  info.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 || info.name.rfind("llvmpipe", 0) == 0;
  info.memory_bytes = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE).value_or(0);
  info.max_buffer_bytes = query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE).value_or(0);
  info.unchecked = unchecked_under_mig(info.name);
  describe_arithmetic(device, info);
  return info;
}

struct Enumeration {
  Inventory inventory;
  std::vector<cl_device_id> handles;
};

std::vector<Platform> platforms_by_name(Inventory& inventory) {
  std::vector<cl_platform_id> handles;
  try {
    handles = platform_handles();
  } catch (const FailedQuery& failure) {
    inventory.note = fmt::format(
        "the ICD loader found no OpenCL platform: {}; install a driver, or check OCL_ICD_VENDORS",
        failure.what());
  }
  std::vector<Platform> platforms;
  for (std::size_t i = 0; i < handles.size(); ++i) {
    try {
      platforms.push_back({platform_text(handles[i], CL_PLATFORM_NAME), handles[i]});
    } catch (const FailedQuery& failure) {
      inventory.unusable.push_back(
          fmt::format("platform {} does not tell its name: {}", i + 1, failure.what()));
    }
  }
  std::stable_sort(platforms.begin(), platforms.end(),
                   [](const Platform& a, const Platform& b) { return a.name < b.name; });
  return platforms;
}

void add_devices(const Platform& platform, Enumeration& found) {
  std::vector<DeviceInfo> devices;
  std::vector<cl_device_id> usable;
  const std::vector<cl_device_id> handles = device_handles(platform.handle);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    try {
      devices.push_back(describe_device(handles[i], platform.name));
      usable.push_back(handles[i]);
    } catch (const FailedQuery& failure) {
      found.inventory.unusable.push_back(
          fmt::format("device {} of platform '{}': {}", i + 1, platform.name, failure.what()));
    }
  }
  const std::vector<std::string> addresses = hardware_addresses(usable);
  for (std::size_t i = 0; i < usable.size(); ++i) {
    DeviceInfo& info = found.inventory.devices.emplace_back(std::move(devices[i]));
    // CPU runtimes rename their device from release to release.
    const std::string model = info.is_cpu ? "cpu" : info.name + " " + addresses[i];
    info.id = make_device_id("opencl", platform_word(platform.name) + " " + model);
    info.card = info.is_cpu ? "cpu" : addresses[i];
    found.handles.push_back(usable[i]);
  }
}

Enumeration enumerate() {
  Enumeration found;
  Inventory& inventory = found.inventory;
  for (const Platform& platform : platforms_by_name(inventory)) {
    try {
      add_devices(platform, found);
    } catch (const FailedQuery& failure) {
      inventory.unusable.push_back(
          fmt::format("platform '{}' has no device: {}", platform.name, failure.what()));
    }
  }
  if (inventory.note.empty()) inventory.note = "no platform has a usable device";
  number_equal_ids(inventory.devices);
  return found;
}

}  // namespace

Inventory discover() {
  Inventory inventory = enumerate().inventory;
  const std::vector<std::string> dropped = drivers_without_platform();
  inventory.unusable.insert(inventory.unusable.end(), dropped.begin(), dropped.end());
  return inventory;
}

Selected select(const std::string& id) {
  const Enumeration found = enumerate();
  for (std::size_t i = 0; i < found.handles.size(); ++i) {
    if (found.inventory.devices[i].id == id) return {found.inventory.devices[i], found.handles[i]};
  }
  throw std::runtime_error(fmt::format("there is no OpenCL device {}. {}", id,
                                       fmt::join(found.inventory.unusable, "; ")));
}

}  // namespace vclcheck::opencl
