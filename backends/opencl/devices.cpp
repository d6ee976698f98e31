#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include <viennacl/backend/memory.hpp>
#include <viennacl/ocl/backend.hpp>

#include "backends/worker/backend.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck::backend {
namespace {

// Queries of vendor extensions, which older headers lack.
constexpr cl_device_info kPciBusInfoKhr = 0x410F;
constexpr cl_device_info kUuidKhr = 0x106A;
constexpr cl_device_info kPciBusNv = 0x4008;
constexpr cl_device_info kPciSlotNv = 0x4009;
constexpr cl_device_info kPciDomainNv = 0x400A;
constexpr cl_device_info kTopologyAmd = 0x4037;

template <typename T>
std::optional<T> query(cl_device_id device, cl_device_info what) {
  T value{};
  if (clGetDeviceInfo(device, what, sizeof value, &value, nullptr) != CL_SUCCESS) return {};
  return value;
}

template <typename Getter, typename Object>
std::string query_text(Getter getter, Object object, cl_uint what) {
  std::size_t size = 0;
  VIENNACL_ERR_CHECK(getter(object, what, 0, nullptr, &size));
  std::vector<char> text(size + 1);
  VIENNACL_ERR_CHECK(getter(object, what, size, text.data(), nullptr));
  return text.data();
}

std::string pci_address(cl_uint domain, cl_uint bus, cl_uint slot) {
  return fmt::format("{:04x}-{:02x}-{:02x}", domain, bus, slot);
}

/// The PCI address or else the UUID, where the driver gives one.
std::string hardware_address(cl_device_id device, const std::string& extensions) {
  const auto offers = [&](const char* name) { return extensions.find(name) != std::string::npos; };
  if (offers("cl_khr_pci_bus_info")) {
    if (const auto pci = query<std::array<cl_uint, 4>>(device, kPciBusInfoKhr)) {
      return pci_address((*pci)[0], (*pci)[1], (*pci)[2]);
    }
  }
  if (offers("cl_nv_device_attribute_query")) {
    if (const auto bus = query<cl_uint>(device, kPciBusNv)) {
      return pci_address(query<cl_uint>(device, kPciDomainNv).value_or(0), *bus,
                         query<cl_uint>(device, kPciSlotNv).value_or(0) >> 3U);
    }
  }
  if (offers("cl_amd_device_attribute_query")) {
    if (const auto topology = query<std::array<cl_uchar, 24>>(device, kTopologyAmd)) {
      return pci_address(0, (*topology)[21], (*topology)[22]);
    }
  }
  if (offers("cl_khr_device_uuid")) {
    if (const auto uuid = query<std::array<cl_uchar, 16>>(device, kUuidKhr)) {
      return fmt::format("{:02x}", fmt::join(*uuid, ""));
    }
  }
  return "";
}

std::string platform_word(const std::string& platform_name) {
  if (platform_name == "Portable Computing Language") return "pocl";
  return platform_name.substr(0, platform_name.find(' '));
}

DeviceInfo describe_device(cl_device_id device, const std::string& platform_name) {
  const auto text = [&](cl_device_info what) { return query_text(clGetDeviceInfo, device, what); };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const auto type = query<cl_device_type>(device, CL_DEVICE_TYPE).value_or(0);
  DeviceInfo info;
  info.backend = "opencl";
  info.name = text(CL_DEVICE_NAME);
  info.vendor = text(CL_DEVICE_VENDOR);
  info.driver = platform_name + " " + text(CL_DRIVER_VERSION);
  info.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 || info.name.rfind("llvmpipe", 0) == 0;
  info.fp64 = extensions.find("cl_khr_fp64") != std::string::npos ||
              extensions.find("cl_amd_fp64") != std::string::npos;
  info.f32_denormals = (query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG).value_or(0) &
                        CL_FP_DENORM) != 0;
  info.memory_bytes = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE).value_or(0);
  info.max_buffer_bytes = query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE).value_or(0);

  // CPU runtimes rename their device from release to release.
  const std::string address = info.is_cpu ? "" : hardware_address(device, extensions);
  const std::string model = info.is_cpu ? "cpu" : info.name + " " + address;
  info.id = make_device_id("opencl", platform_word(platform_name) + " " + model);
  info.card = info.is_cpu ? "cpu" : address;
  return info;
}

struct Enumeration {
  Inventory inventory;
  std::vector<cl_device_id> handles;
};

std::vector<std::pair<std::string, cl_platform_id>> platforms_by_name(std::string& note) {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status != CL_SUCCESS || count == 0) {
    note = fmt::format(
        "the ICD loader found no OpenCL platform (status {}); install a driver, or "
        "check OCL_ICD_VENDORS",
        status);
    return {};
  }
  std::vector<cl_platform_id> handles(count);
  VIENNACL_ERR_CHECK(clGetPlatformIDs(count, handles.data(), nullptr));
  std::vector<std::pair<std::string, cl_platform_id>> platforms;
  platforms.reserve(count);
  for (cl_platform_id platform : handles) {
    platforms.emplace_back(query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME), platform);
  }
  std::stable_sort(platforms.begin(), platforms.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return platforms;
}

Enumeration enumerate() {
  Enumeration found;
  std::string& note = found.inventory.note;
  for (const auto& [name, platform] : platforms_by_name(note)) {
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (status != CL_SUCCESS || count == 0) {
      note += fmt::format("{}platform '{}' has no device (status {})", note.empty() ? "" : "; ",
                          name, status);
      continue;
    }
    std::vector<cl_device_id> devices(count);
    VIENNACL_ERR_CHECK(
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
    for (cl_device_id device : devices) {
      found.inventory.devices.push_back(describe_device(device, name));
      found.handles.push_back(device);
    }
  }
  number_equal_ids(found.inventory.devices);
  return found;
}

}  // namespace

Inventory discover() {
  return enumerate().inventory;
}

DeviceInfo select(const std::string& id) {
  const Enumeration found = enumerate();
  for (std::size_t i = 0; i < found.handles.size(); ++i) {
    if (found.inventory.devices[i].id != id) continue;
    viennacl::ocl::setup_context(0, viennacl::ocl::device(found.handles[i]));
    if (viennacl::ocl::current_context().current_device().id() != found.handles[i]) {
      throw std::runtime_error("ViennaCL chose another device than " + id);
    }
    return found.inventory.devices[i];
  }
  throw std::runtime_error("there is no OpenCL device " + id);
}

void synchronize() {
  VIENNACL_ERR_CHECK(clFinish(viennacl::ocl::get_queue().handle().get()));
}

bool owns(const viennacl::backend::mem_handle& memory) {
  return memory.get_active_handle_id() == viennacl::OPENCL_MEMORY &&
         memory.opencl_handle().context().handle().get() ==
             viennacl::ocl::current_context().handle().get();
}

}  // namespace vclcheck::backend
