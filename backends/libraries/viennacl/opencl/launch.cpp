#include "backends/libraries/viennacl/opencl/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/libraries/viennacl/opencl/limits.hpp"

namespace vclcheck::backend {
namespace {

// OpenCL C 1.0 with no extension. Later compilers also get hints that keep a matrix in registers.
constexpr const char* kDialect = R"(
#define KERNEL __kernel
#define CALL(function) function
#define GLOBAL __global
#define GROUP_SHARED __local
#define ITEM_INDEX ((uint)get_global_id(0))
#define ITEM_COUNT ((uint)get_global_size(0))
#define GROUP_INDEX ((uint)get_group_id(0))
#define INDEX_IN_GROUP ((uint)get_local_id(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#if Order > 0 && __OPENCL_C_VERSION__ >= 120
#define FUNCTION __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#else
#define FUNCTION
#define UNROLL
#endif
typedef uint U32;
)";

viennacl::ocl::kernel& built(const OwnKernel& own, std::size_t group_size) {
  viennacl::ocl::context& context = viennacl::ocl::current_context();
  const std::string name =
      fmt::format("vclcheck_{}_{}_{}_{}", own.value_type, own.program, own.order, group_size);
  if (!context.has_program(name)) {
    std::string text;
    if (own.value_type == "double") {
      text = "#pragma OPENCL EXTENSION " + context.current_device().double_support_extension() +
             " : enable\n";
    }
    text += fmt::format(
        "typedef {} Value;\ntypedef {} Unsigned;\n#define Order {}\n#define GROUP_SIZE {}",
        own.value_type, own.value_type == "long" ? "ulong" : "uint", own.order, group_size);
    context.add_program(text + kDialect + own.source, name);
  }
  return context.get_kernel(name, own.name);
}

}  // namespace

viennacl::ocl::kernel& fitted(const OwnKernel& own, Grid grid) {
  grid.group_size = std::min(grid.group_size, largest_group(grid.local_bytes_per_item));
  // A kernel's own limits are known only once it is built.
  while (grid.group_size > 1 &&
         excess_of_kernel(built(own, grid.group_size).handle().get(), {grid.group_size})) {
    grid.group_size /= 2;
  }
  viennacl::ocl::kernel& kernel = built(own, grid.group_size);
  kernel.local_work_size(0, grid.group_size);
  kernel.global_work_size(0, grid.groups() * grid.group_size);
  return kernel;
}

}  // namespace vclcheck::backend
