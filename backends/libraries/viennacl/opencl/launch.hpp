#pragma once

#include <string>

#include <viennacl/ocl/backend.hpp>
#include <viennacl/ocl/enqueue.hpp>
#include <viennacl/ocl/utils.hpp>

#include "backends/libraries/viennacl/grid.hpp"
#include "kernel_sources.hpp"

namespace vclcheck::backend {

/// One of vclcheck's kernels, for one element type and order.
struct OwnKernel {
  const char* program;
  const char* source;
  const char* name;
  std::string value_type;
  int order;
};

/// The kernel, set to cover `grid` with work-groups that the device and the kernel allow. Each
/// variant is built once.
viennacl::ocl::kernel& fitted(const OwnKernel& own, Grid grid);

template <typename T>
const T& native(const T& value) {
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

template <typename T>
const viennacl::ocl::handle<cl_mem>& native(const DevicePointer<T>& pointer) {
  return pointer.memory.opencl_handle();
}

template <typename... Arguments>
void launch(const OwnKernel& own, Grid grid, const Arguments&... arguments) {
  viennacl::ocl::enqueue(fitted(own, grid)(native(arguments)...));
}

}  // namespace vclcheck::backend

#define VCLCHECK_OWN_KERNEL(program, kernel, Value, order)                                        \
  backend::OwnKernel {                                                                            \
#program, kernel_sources::program, #kernel, viennacl::ocl::type_to_string < Value> ::apply(), \
        order                                                                                     \
  }
#define VCLCHECK_LAUNCH(program, kernel, Value, order, grid, ...) \
  backend::launch(VCLCHECK_OWN_KERNEL(program, kernel, Value, order), grid, __VA_ARGS__)
/// The size that the groups of such a launch will have.
#define VCLCHECK_GROUP_SIZE(program, kernel, Value, order, grid) \
  backend::fitted(VCLCHECK_OWN_KERNEL(program, kernel, Value, order), grid).local_work_size(0)
