// A user's OpenCL kernels.

#include "backends/apis/opencl/context.hpp"
#include "backends/apis/opencl/query.hpp"
#include "backends/libraries/own/kernels.hpp"

namespace vclcheck::own {
namespace {

using Kind = KernelArgument::Kind;
using opencl::text_from;

cl_program built(const KernelLaunch& launch, const opencl::Context& context) {
  static std::map<std::pair<std::string, std::string>, cl_program> programs;
  const std::pair key(launch.source_name, launch.options);
  if (const auto found = programs.find(key); found != programs.end()) return found->second;
  const std::string source = source_to_compile(launch);
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  opencl::Owned<cl_program> program(
      clCreateProgramWithSource(context.context(), 1, &text, nullptr, &status), clReleaseProgram);
  opencl::check("clCreateProgramWithSource", status);
  cl_device_id device = context.device();
  std::string options = launch.options;
  // Drivers disagree on quotes in options, and only from 1.2 on do they describe arguments.
  if (!boost::contains(include_folder(launch), " ")) options += " -I" + include_folder(launch);
  if (opencl::device_text(device, CL_DEVICE_VERSION) >= "OpenCL 1.2")
    options += " -cl-kernel-arg-info";
  status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    refuse_to_build(text_from([&](auto... rest) {
                      return clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG,
                                                   rest...);
                    }) +
                    "clBuildProgram gave " + opencl::status_text(status));
  }
  return programs[key] = program.release();
}

opencl::Owned<cl_kernel> kernel_of(const KernelLaunch& launch, cl_program program) {
  cl_int status = CL_SUCCESS;
  opencl::Owned<cl_kernel> kernel(clCreateKernel(program, launch.entry.c_str(), &status),
                                  clReleaseKernel);
  if (status == CL_INVALID_KERNEL_NAME) {
    const std::string names = text_from(
        [&](auto... rest) { return clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, rest...); });
    throw Mishap(
        Outcome::Refused,
        fmt::format("entry: {} has no kernel '{}'; it has {}", launch.source_name, launch.entry,
                    names.empty() ? "none" : boost::replace_all_copy(names, ";", ", ")));
  }
  opencl::check("clCreateKernel", status);
  return kernel;
}

std::vector<Declared> parameters_of(cl_kernel kernel) {
  cl_uint count = 0;
  opencl::check("clGetKernelInfo",
                clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr));
  std::vector<Declared> parameters;
  for (cl_uint i = 0; i < count; ++i) {
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           nullptr) != CL_SUCCESS) {
      parameters.push_back({std::nullopt, "", "?"});
      continue;
    }
    const auto ask = [&](cl_kernel_arg_info what) {
      return text_from([&](auto... rest) { return clGetKernelArgInfo(kernel, i, what, rest...); });
    };
    const std::string type = ask(CL_KERNEL_ARG_TYPE_NAME);
    const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    const Kind kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::Number : Kind::Buffer;
    parameters.push_back(
        {is_local ? Kind::Local : kind, boost::trim_copy_if(type, boost::is_any_of("* ")),
         fmt::format("{}{} {}", is_local ? "__local " : "", type, ask(CL_KERNEL_ARG_NAME))});
  }
  return parameters;
}

cl_int set_argument(const Job& job, cl_kernel kernel, cl_uint index,
                    const KernelArgument& argument) {
  if (argument.kind == Kind::Number)
    return clSetKernelArg(kernel, index, argument.value.size(), argument.value.data());
  if (argument.kind == Kind::Local)
    return clSetKernelArg(kernel, index, std::max<std::size_t>(argument.local_bytes, 1), nullptr);
  cl_mem buffer = opencl::buffer_of(job.memory(argument.role));
  return clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

void check_limits(const KernelLaunch& launch, cl_kernel kernel, cl_device_id device) {
  std::size_t items = SIZE_MAX;
  cl_ulong local_bytes = 0;
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items,
                           nullptr);
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                           &local_bytes, nullptr);
  require_at_most(group_items(launch), items, "items in a work-group");
  require_at_most(local_bytes,
                  opencl::query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE).value_or(local_bytes),
                  "bytes of local memory");
}

void run(Job& job, const contract::OwnCode& /*call*/) {
  const KernelLaunch& launch = job.request().kernel.value();
  const auto& context = dynamic_cast<const opencl::Context&>(job.device());
  const opencl::Owned<cl_kernel> kernel = kernel_of(launch, built(launch, context));
  const std::vector<Declared> declared = parameters_of(kernel.get());
  check_arguments(launch, launch.arguments, declared);
  for (cl_uint i = 0; i < declared.size(); ++i) {
    const cl_int status = set_argument(job, kernel.get(), i, launch.arguments[i]);
    if (status == CL_SUCCESS) continue;
    refuse_arguments(launch, launch.arguments, declared,
                     fmt::format("the driver refuses argument {}, {}, with {}", i + 1,
                                 launch.arguments[i].name, opencl::status_text(status)));
  }
  check_limits(launch, kernel.get(), context.device());
  const std::vector<std::size_t> global(launch.global.begin(), launch.global.end());
  const std::vector<std::size_t> local(launch.local.begin(), launch.local.end());
  job.timed([&] {
    opencl::check("clEnqueueNDRangeKernel",
                  clEnqueueNDRangeKernel(
                      context.queue(), kernel.get(), static_cast<cl_uint>(global.size()), nullptr,
                      global.data(), local.empty() ? nullptr : local.data(), 0, nullptr, nullptr));
  });
}

const Implementation kOffer(whatever_is_sent, run);

}  // namespace
}  // namespace vclcheck::own

namespace vclcheck::adapter {

Library load(const std::vector<std::string>& /*settings*/) {
  // NVIDIA's cache does not notice a changed header.
  ::setenv("CUDA_CACHE_DISABLE", "1", 0);
  return {contract::OwnCode::kName};
}

Inventory discover() {
  return opencl::discover();
}

std::unique_ptr<Device> open(const std::string& id) {
  return std::make_unique<opencl::Context>(opencl::select(id));
}

std::optional<std::string> limit_behind(const std::exception& /*error*/, ScalarType /*type*/) {
  return std::nullopt;
}

}  // namespace vclcheck::adapter
