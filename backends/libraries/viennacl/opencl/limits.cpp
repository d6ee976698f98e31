#include "backends/libraries/viennacl/opencl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include <viennacl/ocl/backend.hpp>

#include "backends/worker/unsupported.hpp"

namespace vclcheck::backend {
namespace {

std::size_t items_in(const GroupShape& group) {
  return std::accumulate(group.begin(), group.end(), std::size_t{1}, std::multiplies<>());
}

template <typename T>
T kernel_property(cl_kernel kernel, cl_kernel_work_group_info what) {
  T value{};
  VIENNACL_ERR_CHECK(clGetKernelWorkGroupInfo(kernel, viennacl::ocl::current_device().id(), what,
                                              sizeof value, &value, nullptr));
  return value;
}

/// Throws Unsupported if the driver was right to refuse the launch.
void excuse_refusal(cl_int status, cl_kernel kernel, const GroupShape& group) {
  if (status != CL_INVALID_WORK_GROUP_SIZE && status != CL_INVALID_WORK_ITEM_SIZE &&
      status != CL_OUT_OF_RESOURCES) {
    return;
  }
  const std::optional<std::string> excess = excess_of_kernel(kernel, group);
  if (!excess) return;
  std::array<char, 256> name{};
  VIENNACL_ERR_CHECK(
      clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr));
  throw Unsupported(fmt::format("the kernel {} {}", name.data(), *excess));
}

}  // namespace

std::size_t largest_group(std::size_t local_bytes_per_item) {
  const viennacl::ocl::device& device = viennacl::ocl::current_device();
  std::size_t size = std::min(device.max_work_group_size(), device.max_work_item_sizes().at(0));
  if (local_bytes_per_item > 0) {
    size = std::min<std::size_t>(size, device.local_mem_size() / local_bytes_per_item);
  }
  return std::max<std::size_t>(size, 1);
}

std::optional<std::string> excess_over_device(const GroupShape& group, std::size_t local_bytes) {
  const viennacl::ocl::device& device = viennacl::ocl::current_device();
  if (items_in(group) > device.max_work_group_size()) {
    return fmt::format("needs work-groups of {} items, and the device allows {}", items_in(group),
                       device.max_work_group_size());
  }
  const std::vector<std::size_t> longest = device.max_work_item_sizes();
  for (std::size_t i = 0; i < std::min(group.size(), longest.size()); ++i) {
    if (group[i] <= longest[i]) continue;
    return fmt::format("needs {} work-items in dimension {} of a group, and the device allows {}",
                       group[i], i, longest[i]);
  }
  if (local_bytes > device.local_mem_size()) {
    return fmt::format("needs {} bytes of local memory, and the device has {}", local_bytes,
                       device.local_mem_size());
  }
  return std::nullopt;
}

std::optional<std::string> excess_of_kernel(cl_kernel kernel, const GroupShape& group) {
  const auto local_bytes = kernel_property<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE);
  if (auto excess = excess_over_device(group, local_bytes)) return excess;
  const auto most = kernel_property<std::size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE);
  if (items_in(group) <= most) return std::nullopt;
  return fmt::format("needs work-groups of {} items, and the driver allows this kernel {}",
                     items_in(group), most);
}

}  // namespace vclcheck::backend

// The linker's --wrap sends every launch through here, since ViennaCL's exceptions name neither
// kernel nor sizes. The driver is asked first: some run more than they declare.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" decltype(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;

extern "C" cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                                cl_uint dimensions, const size_t* offset,
                                                const size_t* global, const size_t* local,
                                                cl_uint waits, const cl_event* events,
                                                cl_event* event) {
  const cl_int status = __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                      local, waits, events, event);
  if (status != CL_SUCCESS && local != nullptr) {
    vclcheck::backend::excuse_refusal(status, kernel, {local, local + dimensions});
  }
  return status;
}
// NOLINTEND(bugprone-reserved-identifier)
