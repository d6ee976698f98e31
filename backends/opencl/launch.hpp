#pragma once

#include <string>

#include <viennacl/ocl/backend.hpp>
#include <viennacl/ocl/enqueue.hpp>
#include <viennacl/ocl/utils.hpp>

#include "backends/worker/grid.hpp"
#include "kernel_sources.hpp"

namespace vclcheck::backend {

/// Builds `source` for this element type and order, once.
viennacl::ocl::kernel& own_kernel(const char* program, const char* source, const char* kernel,
                                  const std::string& value_type, int order);

template <typename T>
const T& native(const T& value) {
  return value;
}

template <typename T>
const viennacl::ocl::handle<cl_mem>& native(const DevicePointer<T>& pointer) {
  return pointer.memory.opencl_handle();
}

template <typename... Arguments>
void launch(viennacl::ocl::kernel& kernel, Grid grid, const Arguments&... arguments) {
  kernel.local_work_size(0, grid.group_size);
  kernel.global_work_size(0, grid.groups * grid.group_size);
  viennacl::ocl::enqueue(kernel(native(arguments)...));
}

}  // namespace vclcheck::backend

#define VCLCHECK_LAUNCH(program, kernel, Value, order, grid, ...)                            \
  backend::launch(backend::own_kernel(#program, kernel_sources::program, #kernel,            \
                                      viennacl::ocl::type_to_string<Value>::apply(), order), \
                  grid, __VA_ARGS__)
