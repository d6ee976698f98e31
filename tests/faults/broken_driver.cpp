// An OpenCL driver for the ICD loader that has nothing to offer. BROKEN_DRIVER says how far it
// gets: "no-platform", "no-device", "no-memory" or "mute-device".

#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

bool is(std::string_view fault) {
  const char* chosen = std::getenv("BROKEN_DRIVER");
  return chosen != nullptr && fault == chosen;
}

/// The loader finds a driver's functions through the first word of each object.
struct Object {
  const cl_icd_dispatch* functions;
};

template <typename Handle>
cl_int list_one(Handle* handles, cl_uint* count);

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info what, size_t room, void* value,
                     size_t* size) {
  const char* text = what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Broken GPUs";
  if (size != nullptr) *size = std::strlen(text) + 1;
  if (value != nullptr) std::strncpy(static_cast<char*>(value), text, room);
  return CL_SUCCESS;
}

cl_int platforms(cl_uint /*room*/, cl_platform_id* handles, cl_uint* count) {
  return is("no-platform") ? CL_PLATFORM_NOT_FOUND_KHR : list_one(handles, count);
}

cl_int devices(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint /*room*/,
               cl_device_id* handles, cl_uint* count) {
  if (is("mute-device")) return list_one(handles, count);
  return is("no-device") ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_HOST_MEMORY;
}

cl_int device_info(cl_device_id /*device*/, cl_device_info /*what*/, size_t /*room*/,
                   void* /*value*/, size_t* /*size*/) {
  return CL_OUT_OF_RESOURCES;
}

template <typename Handle>
cl_int list_one(Handle* handles, cl_uint* count) {
  static cl_icd_dispatch functions{};
  static Object object{&functions};
  functions.clGetPlatformInfo = platform_info;
  functions.clGetDeviceIDs = devices;
  functions.clGetDeviceInfo = device_info;
  if (handles != nullptr) *handles = reinterpret_cast<Handle>(&object);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(platform_info);
  return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void*>(platforms)
                                                          : nullptr;
}
