#include "backends/opencl/query.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <map>

namespace vclcheck::backend {
namespace {

void check(const char* call, cl_int status) {
  if (status != CL_SUCCESS) throw FailedQuery(call, status);
}

template <typename Getter, typename Object>
std::string text_from(const char* call, Getter getter, Object object, cl_uint what) {
  std::size_t size = 0;
  check(call, getter(object, what, 0, nullptr, &size));
  std::vector<char> text(size + 1);
  check(call, getter(object, what, size, text.data(), nullptr));
  return text.data();
}

template <typename Handle, typename Getter>
std::vector<Handle> handles_from(const char* call, cl_int status_for_none, Getter getter) {
  cl_uint count = 0;
  check(call, getter(0, nullptr, &count));
  if (count == 0) throw FailedQuery(call, status_for_none);
  std::vector<Handle> handles(count);
  check(call, getter(count, handles.data(), nullptr));
  return handles;
}

}  // namespace

std::string status_text(cl_int status) {
  // What a driver can answer while it is asked for platforms and devices.
  static const std::map<cl_int, const char*> names{
      {CL_SUCCESS, "CL_SUCCESS"},
      {CL_DEVICE_NOT_FOUND, "CL_DEVICE_NOT_FOUND"},
      {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"},
      {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE"},
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
      {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"},
      {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"},
      {CL_INVALID_VALUE, "CL_INVALID_VALUE"},
      {CL_INVALID_DEVICE_TYPE, "CL_INVALID_DEVICE_TYPE"},
      {CL_INVALID_PLATFORM, "CL_INVALID_PLATFORM"},
      {CL_INVALID_DEVICE, "CL_INVALID_DEVICE"},
      {CL_INVALID_OPERATION, "CL_INVALID_OPERATION"},
      {CL_PLATFORM_NOT_FOUND_KHR, "CL_PLATFORM_NOT_FOUND_KHR"}};
  const auto found = names.find(status);
  return fmt::format("{} ({})", found != names.end() ? found->second : "an unusual status", status);
}

std::string device_text(cl_device_id device, cl_device_info what) {
  return text_from("clGetDeviceInfo", clGetDeviceInfo, device, what);
}

std::string platform_text(cl_platform_id platform, cl_platform_info what) {
  return text_from("clGetPlatformInfo", clGetPlatformInfo, platform, what);
}

std::vector<cl_platform_id> platform_handles() {
  return handles_from<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR,
                                      clGetPlatformIDs);
}

std::vector<cl_device_id> device_handles(cl_platform_id platform) {
  return handles_from<cl_device_id>(
      "clGetDeviceIDs", CL_DEVICE_NOT_FOUND, [&](cl_uint room, cl_device_id* list, cl_uint* count) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, list, count);
      });
}

}  // namespace vclcheck::backend
