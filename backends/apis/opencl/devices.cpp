#include "backends/apis/opencl/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/apis/mig.hpp"
#include "backends/apis/opencl/address.hpp"
#include "backends/apis/opencl/icd_files.hpp"
#include "backends/apis/opencl/loader/loader.hpp"
#include "backends/apis/opencl/query.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck::opencl {
namespace {

// Queries of extensions, which older headers lack.
constexpr cl_device_info kHalfConfigKhr = 0x1033;
constexpr cl_device_info kIntegratedMemoryNv = 0x4006;
constexpr cl_device_info kFreeMemoryAmd = 0x4039;

struct Platform {
  std::string name;
  cl_platform_id handle;
};

std::string platform_word(const std::string& platform_name) {
  if (platform_name == "Portable Computing Language") return "pocl";
  return platform_name.substr(0, platform_name.find(' '));
}

bool has_extension(cl_device_id device, const char* name) {
  return device_text(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

void describe_half_arithmetic(cl_device_id device, DeviceInfo& info) {
  const cl_device_fp_config f16 =
      has_extension(device, "cl_khr_fp16")
          ? query<cl_device_fp_config>(device, kHalfConfigKhr).value_or(0)
          : 0;
  if ((f16 & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO)) != 0) {
    info.f16_denormals = (f16 & CL_FP_DENORM) != 0;
    info.f16_rounds_to_nearest = (f16 & CL_FP_ROUND_TO_NEAREST) != 0;
    info.f16_infinities = (f16 & CL_FP_INF_NAN) != 0;
    return;
  }
  // It declares nothing, so halves are only loaded and stored. That goes through float, and only
  // the embedded profile may flush them.
  info.f16_denormals = !info.embedded_profile;
  info.f16_rounds_to_nearest = info.f32_rounds_to_nearest;
  info.f16_infinities = info.f32_infinities;
}

void describe_arithmetic(cl_device_id device, DeviceInfo& info) {
  const auto offers = [&](const char* name) { return has_extension(device, name); };
  const auto f32 = query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG).value_or(0);
  info.fp64 = offers("cl_khr_fp64") || offers("cl_amd_fp64");
  info.f32_denormals = (f32 & CL_FP_DENORM) != 0;
  // The full profile demands the other three, whatever a driver says.
  info.embedded_profile = device_text(device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
  info.f32_rounds_to_nearest = !info.embedded_profile || (f32 & CL_FP_ROUND_TO_NEAREST) != 0;
  info.f32_infinities = !info.embedded_profile || (f32 & CL_FP_INF_NAN) != 0;
  info.int64 = !info.embedded_profile || offers("cles_khr_int64");
  describe_half_arithmetic(device, info);
}

bool uses_host_memory(cl_device_id device) {
  const auto is_true = [&](cl_device_info what) {
    return query<cl_bool>(device, what).value_or(CL_FALSE) != CL_FALSE;
  };
  return is_true(CL_DEVICE_HOST_UNIFIED_MEMORY) ||
         (has_extension(device, "cl_nv_device_attribute_query") && is_true(kIntegratedMemoryNv));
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
  info.integrated = !info.is_cpu && uses_host_memory(device);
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
      const std::string name = fmt::format("platform {}", i + 1);
      inventory.troubles.push_back(
          {Trouble::Kind::Broken,
           {name},
           fmt::format("{} does not tell its name: {}", name, failure.what())});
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
      found.inventory.troubles.push_back(
          {Trouble::Kind::Broken,
           {platform.name},
           fmt::format("device {} of platform '{}': {}", i + 1, platform.name, failure.what())});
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

Trouble::Kind kind_of_trouble(const Platform& platform, const FailedQuery& failure) {
  if (failure.status != CL_DEVICE_NOT_FOUND) return Trouble::Kind::Broken;
  const bool is_mesa = platform.name == "Clover" || platform.name == "rusticl";
  return is_mesa ? Trouble::Kind::NoHardwareForMesa : Trouble::Kind::NoHardware;
}

Enumeration enumerate() {
  Enumeration found;
  Inventory& inventory = found.inventory;
  for (const Platform& platform : platforms_by_name(inventory)) {
    try {
      add_devices(platform, found);
    } catch (const FailedQuery& failure) {
      inventory.troubles.push_back(
          {kind_of_trouble(platform, failure),
           {platform.name},
           fmt::format("platform '{}' has no device: {}", platform.name, failure.what())});
    }
  }
  if (inventory.note.empty()) inventory.note = "no platform has a usable device";
  number_equal_ids(inventory.devices);
  return found;
}

}  // namespace

Inventory discover() {
  if (!lack_of_library().empty()) return {{}, lack_of_library()};
  Inventory inventory = enumerate().inventory;
  const std::vector<Trouble> dropped = drivers_without_platform();
  inventory.troubles.insert(inventory.troubles.end(), dropped.begin(), dropped.end());
  return inventory;
}

Selected select(const std::string& id) {
  const Enumeration found = enumerate();
  for (std::size_t i = 0; i < found.handles.size(); ++i) {
    if (found.inventory.devices[i].id == id) return {found.inventory.devices[i], found.handles[i]};
  }
  std::string message = "there is no OpenCL device " + id;
  for (const Trouble& trouble : found.inventory.troubles) message += "; " + trouble.message;
  throw std::runtime_error(message);
}

std::optional<std::uint64_t> free_bytes(cl_device_id device) {
  if (!has_extension(device, "cl_amd_device_attribute_query")) return std::nullopt;
  // All that is free and its largest piece, in KiB.
  const auto kib = query<std::array<std::size_t, 2>>(device, kFreeMemoryAmd);
  return kib ? std::optional(std::uint64_t{kib->front()} * 1024) : std::nullopt;
}

}  // namespace vclcheck::opencl
