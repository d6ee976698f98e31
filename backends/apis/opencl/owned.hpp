#pragma once

#include <memory>
#include <type_traits>

#include "backends/apis/opencl/query.hpp"

namespace vclcheck::opencl {

/// Owns an OpenCL object; its deleter is the object's clRelease function.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// Calls a clCreate function, and throws if that fails.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> created(const char* call, cl_int (*release)(Handle), Create create,
                      Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owned<Handle> object(create(arguments..., &status), release);
  check(call, status);
  return object;
}

}  // namespace vclcheck::opencl
