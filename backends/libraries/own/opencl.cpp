// A user's OpenCL kernels.

#include "backends/apis/opencl/context.hpp"
#include "backends/apis/opencl/query.hpp"
#include "backends/libraries/own/kernels.hpp"
#include "backends/libraries/own/offer.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::own {
namespace {

using Kind = KernelValue::Kind;
using opencl::text_from;

/// Without a program, `log` says why.
struct Build {
  opencl::Owned<cl_program> program;
  std::string log{};
};

Build build_of(const KernelRun& run, const std::string& addition, const opencl::Context& context) {
  const std::string source = source_to_compile(run) + addition;
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Build build{
      {clCreateProgramWithSource(context.context(), 1, &text, nullptr, &status), clReleaseProgram}};
  opencl::check("clCreateProgramWithSource", status);
  cl_device_id device = context.device();
  std::string options = run.options;
  // Drivers disagree on quotes in options, and only from 1.2 on do they describe arguments.
  if (!boost::contains(include_folder(run), " ")) options += " -I" + include_folder(run);
  if (opencl::device_text(device, CL_DEVICE_VERSION) >= "OpenCL 1.2")
    options += " -cl-kernel-arg-info";
  status = clBuildProgram(build.program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return build;
  build.log = text_from([&](auto... rest) {
    return clGetProgramBuildInfo(build.program.get(), device, CL_PROGRAM_BUILD_LOG, rest...);
  });
  build.log += "clBuildProgram gave " + opencl::status_text(status);
  build.program.reset();
  return build;
}

cl_program built(const KernelRun& run, const opencl::Context& context) {
  static std::map<std::string, cl_program> programs;
  const std::string key = build_key(run);
  if (const auto found = programs.find(key); found != programs.end()) return found->second;
  Build build = build_of(run, "", context);
  if (!build.program) refuse_to_build(build.log);
  return programs[key] = build.program.release();
}

opencl::Owned<cl_kernel> kernel_of(const KernelRun& run, const std::string& entry,
                                   cl_program program) {
  cl_int status = CL_SUCCESS;
  opencl::Owned<cl_kernel> kernel(clCreateKernel(program, entry.c_str(), &status), clReleaseKernel);
  if (status == CL_INVALID_KERNEL_NAME) {
    const std::string names = text_from(
        [&](auto... rest) { return clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, rest...); });
    throw Mishap(Outcome::Refused,
                 fmt::format("entry: {} has no kernel '{}'; it has {}", run.source_name, entry,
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

/// A driver gives a typedef by its name, so a kernel is asked what it stands for. The first number
/// is its size, and a scalar's second and third say if it is a float and if it is signed.
std::array<cl_int, 3> probe(const KernelRun& run, const std::string& type, bool is_scalar,
                            opencl::Context& context) {
  const std::string traits =
      is_scalar ? fmt::format("out[1] = ({0})0.5f != 0; out[2] = ({0})-1 < 0;", type) : "";
  const Build build = build_of(
      run,
      fmt::format("__kernel void vclcheck_probe(__global int* out) {{ out[0] = sizeof({}); {} }}\n",
                  type, traits),
      context);
  std::array<cl_int, 3> found{};
  if (!build.program) return is_scalar ? probe(run, type, false, context) : found;
  const opencl::Owned<cl_kernel> kernel = kernel_of(run, "vclcheck_probe", build.program.get());
  const std::unique_ptr<Memory> memory = context.allocate(sizeof found, false);
  found.fill(-1);
  memory->write(0, sizeof found, found.data());
  cl_mem buffer = opencl::buffer_of(*memory);
  const std::size_t one = 1;
  opencl::check("clSetKernelArg", clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &buffer));
  opencl::check("clEnqueueNDRangeKernel",
                clEnqueueNDRangeKernel(context.queue(), kernel.get(), 1, nullptr, &one, &one, 0,
                                       nullptr, nullptr));
  memory->read(0, sizeof found, found.data());
  return found;
}

void resolve_typedef(const KernelRun& run, const KernelArgument& given, Declared& declared,
                     opencl::Context& context) {
  static std::map<std::pair<std::string, std::string>, std::array<cl_int, 3>> known;
  if (declared.kind != Kind::Number || number_type_in_c(declared.type) != nullptr) return;
  const std::pair key(build_key(run), declared.type);
  const bool is_scalar = given.kind == Kind::Number && given.number_type.rfind('c', 0) != 0;
  if (known.count(key) == 0) known[key] = probe(run, declared.type, is_scalar, context);
  const auto [size, is_float, is_signed] = known.at(key);
  declared.size = static_cast<std::size_t>(std::max(size, 0));
  const char* family = is_float == 1 ? "f" : (is_signed == 1 ? "i" : "u");
  const NumberType* type = number_type_named(family + std::to_string(8 * size));
  if (type != nullptr && is_float >= 0) declared.type = type->in_c;
}

cl_int set_argument(const KernelBuffers& buffers, cl_kernel kernel, cl_uint index,
                    const KernelArgument& argument, const Bytes& bytes) {
  if (!bytes.empty()) return clSetKernelArg(kernel, index, bytes.size(), bytes.data());
  if (argument.kind == Kind::Local)
    return clSetKernelArg(kernel, index, std::max<std::size_t>(argument.local_bytes, 1), nullptr);
  cl_mem buffer = argument.kind == Kind::Null ? nullptr : opencl::buffer_of(buffers[argument.role]);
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

opencl::Owned<cl_kernel> with_arguments(const KernelRun& run, const KernelLaunch& launch,
                                        const KernelBuffers& buffers, opencl::Context& context) {
  opencl::Owned<cl_kernel> kernel = kernel_of(run, launch.entry, built(run, context));
  std::vector<Declared> declared = parameters_of(kernel.get());
  for (std::size_t i = 0; i < std::min(declared.size(), launch.arguments.size()); ++i)
    resolve_typedef(run, launch.arguments[i], declared[i], context);
  const std::vector<Bytes> bytes = argument_bytes(launch, declared);
  for (cl_uint i = 0; i < declared.size(); ++i) {
    const cl_int status = set_argument(buffers, kernel.get(), i, launch.arguments[i], bytes[i]);
    if (status == CL_SUCCESS) continue;
    refuse_arguments(launch, declared,
                     fmt::format("the driver refuses argument {}, {}, with {}", i + 1,
                                 launch.arguments[i].name, opencl::status_text(status)));
  }
  check_limits(launch, kernel.get(), context.device());
  return kernel;
}

void enqueue(const KernelLaunch& launch, cl_kernel kernel, const opencl::Context& context) {
  const std::vector<std::size_t> global(launch.global.begin(), launch.global.end());
  const std::vector<std::size_t> local(launch.local.begin(), launch.local.end());
  opencl::check("clEnqueueNDRangeKernel",
                clEnqueueNDRangeKernel(
                    context.queue(), kernel, static_cast<cl_uint>(global.size()), nullptr,
                    global.data(), local.empty() ? nullptr : local.data(), 0, nullptr, nullptr));
}

void run_own(Job& job, const contract::OwnCode& /*call*/) {
  if (job.request().program) return run_program(job);
  const KernelRun& run = job.request().kernel.value();
  auto& context = dynamic_cast<opencl::Context&>(job.device());
  const KernelBuffers buffers(job);
  std::vector<opencl::Owned<cl_kernel>> kernels;
  kernels.reserve(run.launches.size());
  for (const KernelLaunch& launch : run.launches)
    kernels.push_back(with_arguments(run, launch, buffers, context));
  job.timed([&] {
    for (std::size_t i = 0; i < kernels.size(); ++i)
      enqueue(run.launches[i], kernels[i].get(), context);
  });
  buffers.hand_back();
}

const Implementation kOffer(whatever_is_sent, run_own);

}  // namespace
}  // namespace vclcheck::own

namespace vclcheck::adapter {

Library load(const std::vector<std::string>& settings) {
  // NVIDIA's cache does not notice a changed header.
  if (std::getenv("CUDA_CACHE_DISABLE") == nullptr) os::set_variable("CUDA_CACHE_DISABLE", "1");
  return own::load_own(settings);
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
