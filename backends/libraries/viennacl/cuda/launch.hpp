#pragma once

#include <cstdint>

#include <viennacl/linalg/cuda/common.hpp>

#include "backends/libraries/viennacl/grid.hpp"
#include "backends/libraries/viennacl/kernels/cholesky_sizes.h"

#define KERNEL                         \
  template <typename Value, int Order> \
  __global__
#define FUNCTION                       \
  template <typename Value, int Order> \
  __device__ __forceinline__
#define CALL(function) function<Value, Order>
#define GLOBAL
#define GROUP_SHARED __shared__
#define ITEM_INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define ITEM_COUNT (gridDim.x * blockDim.x)
#define GROUP_INDEX blockIdx.x
#define INDEX_IN_GROUP threadIdx.x
#define GROUP_BARRIER() __syncthreads()
#define GROUP_SIZE PREFERRED_GROUP_SIZE  // Every CUDA card has room for it.
#define UNROLL _Pragma("unroll")

namespace vclcheck::kernels {
using U32 = std::uint32_t;
using std::size_t;
using Unsigned = std::uint64_t;
#include "backends/libraries/viennacl/kernels/cholesky.h"
#include "backends/libraries/viennacl/kernels/cholesky_batch.h"
#include "backends/libraries/viennacl/kernels/cholesky_columns.h"
#include "backends/libraries/viennacl/kernels/equal.h"
#include "backends/libraries/viennacl/kernels/formula.h"
#include "backends/libraries/viennacl/kernels/magnitude.h"
}  // namespace vclcheck::kernels

namespace vclcheck::backend {

template <typename T>
T native(T value) {
  return value;
}

template <typename T>
T* native(DevicePointer<T> pointer) {
  return reinterpret_cast<T*>(pointer.memory.cuda_handle().get());
}

template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, Grid grid, Arguments... arguments) {
  kernel<<<static_cast<unsigned>(grid.groups()), static_cast<unsigned>(grid.group_size)>>>(
      native(arguments)...);
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorName(status));
}

}  // namespace vclcheck::backend

#define VCLCHECK_LAUNCH(program, kernel, Value, order, grid, ...) \
  backend::launch(kernels::kernel<Value, order>, grid, __VA_ARGS__)
#define VCLCHECK_GROUP_SIZE(program, kernel, Value, order, grid) (grid).group_size
