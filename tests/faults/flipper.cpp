// A layer in front of the OpenCL loader (LD_PRELOAD) that now and then flips one low bit of a
// result, as failing hardware does. VCLCHECK_FLIP is "KERNEL ARGUMENT EVERY BYTE": after every so
// many launches of the kernels whose name contains KERNEL, it flips the lowest bit of that byte of
// the buffer at that position among the arguments. A BYTE of -1 crashes instead.

#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>

namespace {

struct Flip {
  std::string kernel;
  cl_uint argument = 0;
  std::size_t every = 1;
  std::ptrdiff_t byte = 0;
  std::size_t launches = 0;
  std::map<cl_kernel, cl_mem> buffers;

  Flip() {
    const char* setting = std::getenv("VCLCHECK_FLIP");
    std::istringstream(setting != nullptr ? setting : "") >> kernel >> argument >> every >> byte;
  }

  [[nodiscard]] bool strikes(cl_kernel launched) {
    std::array<char, 256> name{};
    clGetKernelInfo(launched, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    return std::strstr(name.data(), kernel.c_str()) != nullptr && ++launches % every == 0;
  }

  void strike(cl_command_queue queue, cl_kernel launched) const {
    if (byte < 0) std::abort();
    const auto at = static_cast<std::size_t>(byte);
    unsigned char value = 0;
    clEnqueueReadBuffer(queue, buffers.at(launched), CL_TRUE, at, 1, &value, 0, nullptr, nullptr);
    value ^= 1U;
    clEnqueueWriteBuffer(queue, buffers.at(launched), CL_TRUE, at, 1, &value, 0, nullptr, nullptr);
  }
};

Flip& flip() {
  static Flip state;
  return state;
}

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

cl_int clSetKernelArg(cl_kernel kernel, cl_uint position, size_t size, const void* value) {
  if (position == flip().argument && size == sizeof(cl_mem) && value != nullptr)
    flip().buffers[kernel] = *static_cast<const cl_mem*>(value);
  return next<decltype(clSetKernelArg)>(__func__)(kernel, position, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* events, cl_event* event) {
  const cl_int status = next<decltype(clEnqueueNDRangeKernel)>(__func__)(
      queue, kernel, dimensions, offset, global, local, waits, events, event);
  if (status == CL_SUCCESS && flip().strikes(kernel)) flip().strike(queue, kernel);
  return status;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
