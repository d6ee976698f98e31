#include "backends/apis/opencl/query.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <map>

namespace vclcheck::opencl {
namespace {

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
#define NAMED(status) \
  { status, #status }
  static const std::map<cl_int, const char*> names{
      NAMED(CL_SUCCESS),
      NAMED(CL_DEVICE_NOT_FOUND),
      NAMED(CL_DEVICE_NOT_AVAILABLE),
      NAMED(CL_COMPILER_NOT_AVAILABLE),
      NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      NAMED(CL_OUT_OF_RESOURCES),
      NAMED(CL_OUT_OF_HOST_MEMORY),
      NAMED(CL_MEM_COPY_OVERLAP),
      NAMED(CL_BUILD_PROGRAM_FAILURE),
      NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      NAMED(CL_INVALID_VALUE),
      NAMED(CL_INVALID_DEVICE_TYPE),
      NAMED(CL_INVALID_PLATFORM),
      NAMED(CL_INVALID_DEVICE),
      NAMED(CL_INVALID_CONTEXT),
      NAMED(CL_INVALID_QUEUE_PROPERTIES),
      NAMED(CL_INVALID_COMMAND_QUEUE),
      NAMED(CL_INVALID_HOST_PTR),
      NAMED(CL_INVALID_MEM_OBJECT),
      NAMED(CL_INVALID_BINARY),
      NAMED(CL_INVALID_BUILD_OPTIONS),
      NAMED(CL_INVALID_PROGRAM),
      NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
      NAMED(CL_INVALID_KERNEL_NAME),
      NAMED(CL_INVALID_KERNEL_DEFINITION),
      NAMED(CL_INVALID_KERNEL),
      NAMED(CL_INVALID_ARG_INDEX),
      NAMED(CL_INVALID_ARG_VALUE),
      NAMED(CL_INVALID_ARG_SIZE),
      NAMED(CL_INVALID_KERNEL_ARGS),
      NAMED(CL_INVALID_WORK_DIMENSION),
      NAMED(CL_INVALID_WORK_GROUP_SIZE),
      NAMED(CL_INVALID_WORK_ITEM_SIZE),
      NAMED(CL_INVALID_GLOBAL_OFFSET),
      NAMED(CL_INVALID_EVENT_WAIT_LIST),
      NAMED(CL_INVALID_EVENT),
      NAMED(CL_INVALID_OPERATION),
      NAMED(CL_INVALID_BUFFER_SIZE),
      NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
      NAMED(CL_PLATFORM_NOT_FOUND_KHR)};
#undef NAMED
  const auto found = names.find(status);
  return fmt::format("{} ({})", found != names.end() ? found->second : "an unusual status", status);
}

void check(const char* call, cl_int status) {
  if (status != CL_SUCCESS) throw FailedQuery(call, status);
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

}  // namespace vclcheck::opencl
