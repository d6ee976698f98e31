// The OpenCL functions that the workers call. Each hands on to a library that is found at run time,
// so a worker needs none to be built, and starts where there is none.
#include "backends/apis/opencl/loader/loader.hpp"

#include <CL/cl.h>

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <stdexcept>
#include <tuple>

#include "protocol/system/system.hpp"

namespace vclcheck::opencl {
namespace {

struct Loaded {
  void* library = nullptr;
  std::string lack{};
};

const Loaded& loaded() {
  static const Loaded found = [] {
    const std::vector<std::string> names = os::opencl_libraries();
    std::string reason;
    for (const std::string& name : names) {
      std::string error;
      if (void* library = os::load_library(name, error, true)) return Loaded{library};
      if (reason.empty() || std::filesystem::exists(name)) reason = error;
    }
    return Loaded{nullptr,
                  "the OpenCL ICD loader (" + names.front() + ") is not installed: " + reason};
  }();
  return found;
}

void* function_named(const char* name) {
  if (loaded().library == nullptr) throw std::runtime_error(loaded().lack);
  void* const function = os::interposable_symbol_in(loaded().library, name);
  if (function == nullptr)
    throw std::runtime_error(std::string("the OpenCL library lacks ") + name);
  return function;
}

}  // namespace

const std::string& lack_of_library() {
  return loaded().lack;
}

template <typename Function>
struct Signature;
template <typename Returned, typename... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace vclcheck::opencl

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define SIGNATURE(name) vclcheck::opencl::Signature<decltype(name)>
#define PARAMETER(z, index, name) SIGNATURE(name)::Parameter<index> a##index
#define HAND_ON(name, count)                                                        \
  extern "C" VCLCHECK_REPLACEABLE SIGNATURE(name)::Result name(                     \
      BOOST_PP_ENUM(count, PARAMETER, name)) {                                      \
    static auto* const function =                                                   \
        reinterpret_cast<decltype(name)*>(vclcheck::opencl::function_named(#name)); \
    return function(BOOST_PP_ENUM_PARAMS(count, a));                                \
  }

HAND_ON(clBuildProgram, 6)
HAND_ON(clCreateBuffer, 5)
HAND_ON(clCreateCommandQueue, 4)
HAND_ON(clCreateContext, 6)
HAND_ON(clCreateKernel, 3)
HAND_ON(clCreateKernelsInProgram, 4)
HAND_ON(clCreateProgramWithBinary, 7)
HAND_ON(clCreateProgramWithSource, 5)
HAND_ON(clCreateSubBuffer, 5)
HAND_ON(clEnqueueCopyBuffer, 9)
HAND_ON(clEnqueueNDRangeKernel, 9)
HAND_ON(clEnqueueReadBuffer, 9)
HAND_ON(clEnqueueTask, 5)
HAND_ON(clEnqueueWriteBuffer, 9)
HAND_ON(clFinish, 1)
HAND_ON(clGetDeviceIDs, 5)
HAND_ON(clGetDeviceInfo, 5)
HAND_ON(clGetKernelArgInfo, 6)
HAND_ON(clGetKernelInfo, 5)
HAND_ON(clGetKernelWorkGroupInfo, 6)
HAND_ON(clGetPlatformIDs, 3)
HAND_ON(clGetPlatformInfo, 5)
HAND_ON(clGetProgramBuildInfo, 6)
HAND_ON(clGetProgramInfo, 5)
HAND_ON(clReleaseCommandQueue, 1)
HAND_ON(clReleaseContext, 1)
HAND_ON(clReleaseKernel, 1)
HAND_ON(clReleaseMemObject, 1)
HAND_ON(clReleaseProgram, 1)
HAND_ON(clRetainCommandQueue, 1)
HAND_ON(clRetainContext, 1)
HAND_ON(clRetainKernel, 1)
HAND_ON(clRetainMemObject, 1)
HAND_ON(clRetainProgram, 1)
HAND_ON(clSetKernelArg, 4)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
