#include "backends/opencl/launch.hpp"

namespace vclcheck::backend {
namespace {

constexpr const char* kDialect = R"(
#define KERNEL __kernel
#define FUNCTION static inline
#define CALL(function) function
#define GLOBAL __global
#define GROUP_SHARED __local
#define ITEM_INDEX ((uint)get_global_id(0))
#define ITEM_COUNT ((uint)get_global_size(0))
#define GROUP_INDEX ((uint)get_group_id(0))
#define INDEX_IN_GROUP ((uint)get_local_id(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define ATOMIC_ADD(counter, amount) atomic_add(counter, amount)
#if Order > 0
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif
typedef uint U32;
typedef ulong U64;
)";

}  // namespace

viennacl::ocl::kernel& own_kernel(const char* program, const char* source, const char* kernel,
                                  const std::string& value_type, int order) {
  viennacl::ocl::context& context = viennacl::ocl::current_context();
  const std::string name = "vclcheck_" + value_type + "_" + program + std::to_string(order);
  if (!context.has_program(name)) {
    std::string text;
    if (value_type == "double") {
      text = "#pragma OPENCL EXTENSION " + context.current_device().double_support_extension() +
             " : enable\n";
    }
    text += "typedef " + value_type + " Value;\n#define Order " + std::to_string(order);
    context.add_program(text + kDialect + source, name);
  }
  return context.get_kernel(name, kernel);
}

}  // namespace vclcheck::backend
