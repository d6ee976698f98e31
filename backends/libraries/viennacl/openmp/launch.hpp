#pragma once

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "backends/libraries/viennacl/grid.hpp"
#include "backends/libraries/viennacl/kernels/cholesky_sizes.h"

#define KERNEL template <typename Value, int Order>
#define FUNCTION                       \
  template <typename Value, int Order> \
  __attribute__((always_inline)) inline
#define CALL(function) function<Value, Order>
#define GLOBAL
#define ITEM_INDEX static_cast<U32>(omp_get_thread_num())
#define ITEM_COUNT static_cast<U32>(omp_get_num_threads())
#define UNROLL _Pragma("GCC unroll 10")

namespace vclcheck::kernels {
using U32 = std::uint32_t;
using Unsigned = std::uint64_t;
using std::erf;
using std::fabs;
using std::size_t;
using std::sqrt;
#include "backends/libraries/viennacl/kernels/cholesky.h"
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
  return reinterpret_cast<T*>(pointer.memory.ram_handle().get());
}

/// Each thread is one work item.
template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, Grid grid, Arguments... arguments) {
  const int threads = std::min(omp_get_max_threads(), static_cast<int>(grid.items));
#pragma omp parallel num_threads(threads)
  kernel(native(arguments)...);
}

}  // namespace vclcheck::backend

#define VCLCHECK_LAUNCH(program, kernel, Value, order, grid, ...) \
  backend::launch(kernels::kernel<Value, order>, grid, __VA_ARGS__)
