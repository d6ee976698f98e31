#include "backends/libraries/clblast/status.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "backends/apis/opencl/query.hpp"
#include "backends/worker/unsupported.hpp"

namespace vclcheck::clblast {
namespace {

/// A launch that the driver refused.
struct Refusal {
  std::size_t group_items = 0;
  std::size_t kernel_limit = 0;  ///< Zero if the driver does not tell it.
};

std::optional<Refusal> last_refusal;

std::optional<std::string> excess_of_kernel(const Refusal& refusal) {
  if (refusal.kernel_limit == 0 || refusal.group_items <= refusal.kernel_limit) return std::nullopt;
  return fmt::format("needs work-groups of {} items, and the driver allows this kernel {}",
                     refusal.group_items, refusal.kernel_limit);
}

/// CLBlast holds each launch against these limits before it asks the driver.
std::optional<std::string> excess_over_device(CLBlastStatusCode status, cl_device_id device) {
  if (status == CLBlastInvalidLocalThreadsTotal || status == CLBlastInvalidLocalThreadsDim) {
    return fmt::format(
        "needs larger work-groups than the device allows, which is {} items{}",
        opencl::query<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE).value_or(0),
        status == CLBlastInvalidLocalThreadsDim ? " or fewer in a dimension" : "");
  }
  if (status != CLBlastInvalidLocalMemUsage) return std::nullopt;
  return fmt::format("needs more local memory than the device's {} bytes",
                     opencl::query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE).value_or(0));
}

}  // namespace

std::string status_text(CLBlastStatusCode status) {
#define NAMED(status) \
  { status, #status }
  static const std::map<CLBlastStatusCode, const char*> names{
      NAMED(CLBlastNotImplemented),
      NAMED(CLBlastInvalidMatrixA),
      NAMED(CLBlastInvalidMatrixB),
      NAMED(CLBlastInvalidMatrixC),
      NAMED(CLBlastInvalidVectorX),
      NAMED(CLBlastInvalidVectorY),
      NAMED(CLBlastInvalidDimension),
      NAMED(CLBlastInvalidLeadDimA),
      NAMED(CLBlastInvalidLeadDimB),
      NAMED(CLBlastInvalidLeadDimC),
      NAMED(CLBlastInvalidIncrementX),
      NAMED(CLBlastInvalidIncrementY),
      NAMED(CLBlastInsufficientMemoryA),
      NAMED(CLBlastInsufficientMemoryB),
      NAMED(CLBlastInsufficientMemoryC),
      NAMED(CLBlastInsufficientMemoryX),
      NAMED(CLBlastInsufficientMemoryY),
      NAMED(CLBlastInsufficientMemoryTemp),
      NAMED(CLBlastInvalidBatchCount),
      NAMED(CLBlastInvalidOverrideKernel),
      NAMED(CLBlastMissingOverrideParameter),
      NAMED(CLBlastInvalidLocalMemUsage),
      NAMED(CLBlastNoHalfPrecision),
      NAMED(CLBlastNoDoublePrecision),
      NAMED(CLBlastInvalidVectorScalar),
      NAMED(CLBlastInsufficientMemoryScalar),
      NAMED(CLBlastDatabaseError),
      NAMED(CLBlastUnknownError),
      NAMED(CLBlastUnexpectedError)};
#undef NAMED
  const auto found = names.find(status);
  if (found == names.end()) return opencl::status_text(status);  // It shares the other codes.
  return fmt::format("{} ({})", found->second, static_cast<int>(status));
}

void check(const char* routine, CLBlastStatusCode status, const opencl::Context& context) {
  const std::optional<Refusal> refusal = std::exchange(last_refusal, std::nullopt);
  if (status == CLBlastSuccess) return;
  const std::optional<std::string> excess =
      refusal ? excess_of_kernel(*refusal) : excess_over_device(status, context.device());
  if (excess) throw Unsupported(fmt::format("{} {}", routine, *excess));
  throw std::runtime_error(fmt::format("{} gave {}", routine, status_text(status)));
}

}  // namespace vclcheck::clblast

// CLBlast has the same status for a launch beyond the device's limits, which is a skip, and for a
// legal one that the driver refuses, which is an error. The worker exports this function, so that
// CLBlast's launches pass through it.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const size_t* offset,
                                         const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* events, cl_event* event) {
  static auto* const enqueue = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(
      ::dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
  const cl_int status =
      enqueue(queue, kernel, dimensions, offset, global, local, waits, events, event);
  if (status == CL_SUCCESS) return status;
  auto& refusal = vclcheck::clblast::last_refusal.emplace();
  if (local != nullptr) {
    refusal.group_items =
        std::accumulate(local, local + dimensions, size_t{1}, std::multiplies<>());
  }
  clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_WORK_GROUP_SIZE, sizeof refusal.kernel_limit,
                           &refusal.kernel_limit, nullptr);
  return status;
}
