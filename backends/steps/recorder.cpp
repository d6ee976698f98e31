// A layer in front of the OpenCL loader (LD_PRELOAD) of a worker. It tells the harness of each
// build, transfer and launch before it happens, waits for it to end, and tells what it did.

#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <map>

#include "protocol/descriptor.hpp"

namespace vclcheck {
namespace {

template <typename Function>
Function* driver(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

struct KnownKernel {
  cl_program program = nullptr;
  std::string name;
  bool is_made_with_all = false;
  std::map<cl_uint, StepArgument> arguments{};
};

struct KnownBuffer {
  std::uint64_t id = 0;
  std::size_t size = 0;
};

// A handle that the driver hands out again replaces its entry.
struct Known {
  std::map<cl_program, ProgramSource> programs;
  std::map<cl_kernel, KnownKernel> kernels;
  std::map<cl_mem, KnownBuffer> buffers;
  std::map<cl_context, cl_command_queue> queues;
  std::uint64_t buffers_made = 0;
  int open_steps = 0;
};

Known& known() {
  static Known all;
  return all;
}

Bytes bytes_at(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(data);
  return {first, first + size};
}

/// Mapping keeps the recorder's view apart from the reads and writes that are under test.
template <typename Use>
void with_mapped(cl_command_queue queue, cl_mem buffer, cl_map_flags flags, Use use) {
  const std::size_t size = known().buffers[buffer].size;
  void* place =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, 0, nullptr, nullptr, nullptr);
  if (place == nullptr) return;
  use(place, size);
  clEnqueueUnmapMemObject(queue, buffer, place, 0, nullptr, nullptr);
  clFinish(queue);
}

/// Empty if the driver does not show it.
Bytes content_of(cl_command_queue queue, cl_mem buffer) {
  Bytes content;
  with_mapped(queue, buffer, CL_MAP_READ,
              [&](void* place, std::size_t size) { content = bytes_at(place, size); });
  return content;
}

/// One step, from its announcement to its end. Calls that a driver makes within it are no steps.
class Announced {
 public:
  Announced(Step step, cl_command_queue queue, std::vector<cl_mem> buffers)
      : queue_(queue), buffers_(std::move(buffers)) {
    if (++known().open_steps > 1) return;
    for (cl_mem buffer : buffers_)
      step.buffers.push_back({known().buffers[buffer].id, content_of(queue, buffer)});
    send(channel_, step);
    ruling_ = receive<Ruling>(channel_);
  }

  Announced(const Announced&) = delete;
  Announced& operator=(const Announced&) = delete;
  ~Announced() { --known().open_steps; }

  /// The status, if the harness had the launch made elsewhere.
  std::optional<cl_int> take_over(cl_event* event) {
    if (!ruling_.end) return std::nullopt;
    const StepEnd& end = *ruling_.end;
    for (std::size_t i = 0; i < end.buffers.size(); ++i) {
      with_mapped(queue_, buffers_.at(i), CL_MAP_WRITE, [&](void* place, std::size_t size) {
        std::memcpy(place, end.buffers[i].data(), std::min(size, end.buffers[i].size()));
      });
    }
    if (end.status == CL_SUCCESS && event != nullptr)
      clEnqueueMarkerWithWaitList(queue_, 0, nullptr, event);
    return end.status;
  }

  cl_int finish(cl_int status, const void* read = nullptr, std::size_t size = 0) {
    if (known().open_steps > 1) return status;
    StepEnd end{status == CL_SUCCESS && queue_ != nullptr ? clFinish(queue_) : status};
    for (cl_mem buffer : buffers_) end.buffers.push_back(content_of(queue_, buffer));
    if (read != nullptr) end.data = bytes_at(read, size);
    send(channel_, end);
    return end.status;
  }

 private:
  DescriptorStream channel_{kChannelDescriptor};
  cl_command_queue queue_;
  std::vector<cl_mem> buffers_;
  Ruling ruling_;
};

Step transfer(Step::Kind kind, std::size_t at, std::size_t size, const void* data = nullptr) {
  Step step{kind};
  step.at = at;
  step.size = size;
  if (data != nullptr) step.data = bytes_at(data, size);
  return step;
}

std::vector<std::uint64_t> sizes_at(const std::size_t* sizes, cl_uint count) {
  return sizes == nullptr ? std::vector<std::uint64_t>()
                          : std::vector<std::uint64_t>(sizes, sizes + count);
}

/// Of an argument that is a buffer.
cl_mem handle_in(const Bytes& value) {
  cl_mem buffer = nullptr;
  if (value.size() == sizeof(cl_mem)) std::memcpy(&buffer, value.data(), sizeof(cl_mem));
  return known().buffers.count(buffer) != 0 ? buffer : nullptr;
}

template <typename Enqueue>
cl_int launch(Step step, cl_command_queue queue, cl_kernel kernel, cl_event* event,
              Enqueue enqueue) {
  const KnownKernel& described = known().kernels[kernel];
  step.program = known().programs[described.program];
  step.kernel = described.name;
  step.is_made_with_all = described.is_made_with_all;
  std::vector<cl_mem> buffers;
  for (const auto& entry : described.arguments) {
    StepArgument& argument = step.arguments.emplace_back(entry.second);
    if (argument.kind != StepArgument::Kind::Buffer) continue;
    cl_mem buffer = handle_in(std::exchange(argument.value, {}));
    argument.number = static_cast<std::uint64_t>(std::find(buffers.begin(), buffers.end(), buffer) -
                                                 buffers.begin());
    if (argument.number == buffers.size()) buffers.push_back(buffer);
  }
  Announced call(std::move(step), queue, std::move(buffers));
  const std::optional<cl_int> status = call.take_over(event);
  return status ? *status : call.finish(enqueue());
}

}  // namespace
}  // namespace vclcheck

using vclcheck::Announced;
using vclcheck::driver;
using vclcheck::known;
using vclcheck::Step;
using vclcheck::transfer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
  cl_command_queue queue =
      driver<decltype(clCreateCommandQueue)>(__func__)(context, device, properties, error);
  if (queue != nullptr) clRetainCommandQueue(known().queues[context] = queue);
  return queue;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error) {
  std::string text;
  for (cl_uint i = 0; i < count; ++i)
    text += lengths != nullptr && lengths[i] > 0 ? std::string(strings[i], lengths[i]) : strings[i];
  cl_program program = driver<decltype(clCreateProgramWithSource)>(__func__)(
      context, count, strings, lengths, error);
  known().programs[program] = {text, "", std::filesystem::current_path()};
  return program;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  known().programs[program].options = options != nullptr ? options : "";
  Announced call({Step::Kind::Build, {}, known().programs[program]}, nullptr, {});
  return call.finish(
      driver<decltype(clBuildProgram)>(__func__)(program, count, devices, options, notify, data));
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  cl_kernel kernel = driver<decltype(clCreateKernel)>(__func__)(program, name, error);
  known().kernels[kernel] = {program, name};
  return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count) {
  cl_uint made = 0;
  const cl_int status =
      driver<decltype(clCreateKernelsInProgram)>(__func__)(program, room, kernels, &made);
  if (count != nullptr) *count = made;
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < made; ++i) {
    std::array<char, 1024> name{};
    clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    known().kernels[kernels[i]] = {program, name.data(), true};
  }
  return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  using Kind = vclcheck::StepArgument::Kind;
  vclcheck::StepArgument& argument = known().kernels[kernel].arguments[index];
  if (value == nullptr) {
    argument = {Kind::Local, {}, size};
  } else {
    argument.value = vclcheck::bytes_at(value, size);
    argument.kind = vclcheck::handle_in(argument.value) != nullptr ? Kind::Buffer : Kind::Plain;
  }
  return driver<decltype(clSetKernelArg)>(__func__)(kernel, index, size, value);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* data,
                      cl_int* error) {
  cl_mem buffer = driver<decltype(clCreateBuffer)>(__func__)(context, flags, size, data, error);
  if (buffer == nullptr) return buffer;
  known().buffers[buffer] = {known().buffers_made++, size};
  if (data != nullptr && known().queues.count(context) != 0) {
    Announced(transfer(Step::Kind::Create, 0, size, data), known().queues[context], {buffer})
        .finish(CL_SUCCESS);
  }
  return buffer;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t at,
                            size_t size, const void* data, cl_uint waits, const cl_event* events,
                            cl_event* event) {
  Announced call(transfer(Step::Kind::Write, at, size, data), queue, {buffer});
  return call.finish(driver<decltype(clEnqueueWriteBuffer)>(__func__)(
      queue, buffer, blocking, at, size, data, waits, events, event));
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t at,
                           size_t size, void* data, cl_uint waits, const cl_event* events,
                           cl_event* event) {
  Announced call(transfer(Step::Kind::Read, at, size), queue, {buffer});
  return call.finish(driver<decltype(clEnqueueReadBuffer)>(__func__)(
                         queue, buffer, blocking, at, size, data, waits, events, event),
                     data, size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from,
                           size_t at, size_t size, cl_uint waits, const cl_event* events,
                           cl_event* event) {
  Step step = transfer(Step::Kind::Copy, at, size);
  step.from = from;
  Announced call(std::move(step), queue, {target, source});
  return call.finish(driver<decltype(clEnqueueCopyBuffer)>(__func__)(
      queue, source, target, from, at, size, waits, events, event));
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* events, cl_event* event) {
  Step step{Step::Kind::Launch};
  step.offset = vclcheck::sizes_at(offset, dimensions);
  step.global = vclcheck::sizes_at(global, dimensions);
  step.local = vclcheck::sizes_at(local, dimensions);
  auto* enqueue = driver<decltype(clEnqueueNDRangeKernel)>(__func__);
  return vclcheck::launch(std::move(step), queue, kernel, event, [&] {
    return enqueue(queue, kernel, dimensions, offset, global, local, waits, events, event);
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                     const cl_event* events, cl_event* event) {
  Step step{Step::Kind::Launch};
  step.global = step.local = {1};
  auto* enqueue = driver<decltype(clEnqueueTask)>(__func__);
  return vclcheck::launch(std::move(step), queue, kernel, event,
                          [&] { return enqueue(queue, kernel, waits, events, event); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
