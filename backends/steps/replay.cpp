// A worker that makes recorded builds and launches again, without the library that made them.
//   vclcheck-worker-steps DEVICE-ID   between guards
//   vclcheck-worker-steps             on the only device, which is a simulator that needs none

#include <fmt/format.h>
#include <filesystem>
#include <iostream>
#include <map>

#include "backends/apis/opencl/context.hpp"
#include "backends/apis/opencl/query.hpp"
#include "protocol/channel.hpp"

namespace vclcheck {
namespace {

struct Refusal : std::runtime_error {
  Refusal(cl_int code, const std::string& text) : std::runtime_error(text), status(code) {}
  cl_int status;
};

void require(const char* call, cl_int status, const std::string& log = "") {
  if (status != CL_SUCCESS)
    throw Refusal(status, fmt::format("{} gave {}{}", call, opencl::status_text(status), log));
}

std::string declaration_of(cl_kernel kernel, cl_uint index) {
  const auto ask = [&](cl_kernel_arg_info what) {
    return opencl::text_from(
        [&](auto... rest) { return clGetKernelArgInfo(kernel, index, what, rest...); });
  };
  const std::string type = ask(CL_KERNEL_ARG_TYPE_NAME);
  return type.empty() ? "" : type + " " + ask(CL_KERNEL_ARG_NAME);
}

class GuardedBuffer {
 public:
  GuardedBuffer(opencl::Context& context, const Bytes& content, std::size_t guard)
      : guard_(guard),
        size_(content.size()),
        whole_(context.allocate(size_ + 2 * guard, false)),
        part_(nullptr, clReleaseMemObject) {
    Bytes all(size_ + 2 * guard, kGuardValue);
    std::copy(content.begin(), content.end(), all.data() + guard);
    whole_->write(0, all.size(), all.data());
    if (guard == 0) return;
    const cl_buffer_region region{guard, size_};
    cl_int status = CL_SUCCESS;
    part_.reset(clCreateSubBuffer(opencl::buffer_of(*whole_), CL_MEM_READ_WRITE,
                                  CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    require("clCreateSubBuffer", status);
  }

  [[nodiscard]] cl_mem handle() const { return part_ ? part_.get() : opencl::buffer_of(*whole_); }

  void read_into(StepEnd& end, std::size_t argument) const {
    Bytes all(size_ + 2 * guard_);
    whole_->read(0, all.size(), all.data());
    end.buffers.emplace_back(all.data() + guard_, all.data() + guard_ + size_);
    for (std::size_t i = 0; i < guard_ && end.stray_write.empty(); ++i) {
      const bool is_behind = all[guard_ + size_ + i] != kGuardValue;
      if (!is_behind && all[guard_ - 1 - i] == kGuardValue) continue;
      end.stray_write = fmt::format("byte {} {} the {} bytes of argument {}", i + 1,
                                    is_behind ? "behind" : "before", size_, argument);
    }
  }

 private:
  std::size_t guard_;
  std::size_t size_;
  std::unique_ptr<Memory> whole_;
  opencl::Owned<cl_mem> part_;
};

class Replay {
 public:
  Replay(const opencl::Selected& device, std::size_t guard) : context_(device), guard_(guard) {}

  StepEnd take(const Step& step) try {
    cl_program program = built(step.program);
    return step.kind == Step::Kind::Launch ? launch(step, kernel_of(step, program)) : StepEnd();
  } catch (const Refusal& refusal) {
    return {refusal.status, {}, {}, refusal.what()};
  } catch (const opencl::FailedQuery& failure) {
    return {CL_OUT_OF_RESOURCES, {}, {}, failure.what()};
  }

 private:
  cl_program built(const ProgramSource& source) {
    const std::pair key(source.text, source.options);
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    std::error_code on_another_machine;
    std::filesystem::current_path(source.folder, on_another_machine);
    const char* text = source.text.c_str();
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context_.context(), 1, &text, nullptr, &status);
    require("clCreateProgramWithSource", status);
    cl_device_id device = context_.device();
    status = clBuildProgram(program, 1, &device, source.options.c_str(), nullptr, nullptr);
    require("clBuildProgram", status, "\n" + opencl::text_from([&](auto... rest) {
                                        return clGetProgramBuildInfo(program, device,
                                                                     CL_PROGRAM_BUILD_LOG, rest...);
                                      }));
    return programs_[key] = program;
  }

  /// Gets it the way the library did, since a driver has code of its own for each.
  cl_kernel kernel_of(const Step& step, cl_program program) {
    cl_kernel& kernel = kernels_[{program, step.kernel}];
    cl_int status = CL_SUCCESS;
    if (kernel == nullptr && !step.is_made_with_all) {
      kernel = clCreateKernel(program, step.kernel.c_str(), &status);
      require("clCreateKernel", status);
    } else if (kernel == nullptr) {
      std::vector<cl_kernel> all(4096);
      cl_uint count = 0;
      require("clCreateKernelsInProgram",
              clCreateKernelsInProgram(program, 4096, all.data(), &count));
      for (cl_uint i = 0; i < count; ++i) {
        kernels_[{program, opencl::text_from([&](auto... rest) {
                    return clGetKernelInfo(all[i], CL_KERNEL_FUNCTION_NAME, rest...);
                  })}] = all[i];
      }
    }
    return kernel;
  }

  StepEnd launch(const Step& step, cl_kernel kernel) {
    std::vector<GuardedBuffer> buffers;
    buffers.reserve(step.buffers.size());
    for (const BufferState& state : step.buffers)
      buffers.emplace_back(context_, state.bytes, guard_);
    std::vector<std::size_t> argument_of(buffers.size());
    StepEnd end;
    for (cl_uint i = 0; i < step.arguments.size(); ++i) {
      const StepArgument& argument = step.arguments[i];
      end.declarations.push_back(declaration_of(kernel, i));
      cl_int status = CL_SUCCESS;
      if (argument.kind == StepArgument::Kind::Buffer) {
        cl_mem handle = buffers.at(argument.number).handle();
        argument_of[argument.number] = i;
        status = clSetKernelArg(kernel, i, sizeof(cl_mem), &handle);
      } else if (argument.kind == StepArgument::Kind::Local) {
        status = clSetKernelArg(kernel, i, argument.number, nullptr);
      } else {
        status = clSetKernelArg(kernel, i, argument.value.size(), argument.value.data());
      }
      require("clSetKernelArg", status);
    }
    const auto given = [](auto& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    require("clEnqueueNDRangeKernel",
            clEnqueueNDRangeKernel(context_.queue(), kernel,
                                   static_cast<cl_uint>(step.global.size()), given(step.offset),
                                   step.global.data(), given(step.local), 0, nullptr, nullptr));
    require("clFinish", clFinish(context_.queue()));
    for (std::size_t i = 0; i < buffers.size(); ++i) buffers[i].read_into(end, argument_of[i]);
    return end;
  }

  opencl::Context context_;
  std::size_t guard_;
  // These last as long as the process.
  std::map<std::pair<std::string, std::string>, cl_program> programs_;
  std::map<std::pair<cl_program, std::string>, cl_kernel> kernels_;
};

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) {
  using namespace vclcheck;
  try {
    Channel channel({argv, argv + argc});
    const std::vector<std::string>& words = channel.arguments();
    const opencl::Selected device =
        opencl::select(words.empty() ? opencl::discover().devices.at(0).id : words[0]);
    Replay replay(device, words.empty() ? 0 : kGuardBytes);
    send(channel.stream(), Inventory{{device.info}, ""});
    while (true) {
      auto step = receive<Step>(channel.stream());
      if (!channel.users_folder().empty()) step.program.folder = channel.users_folder();
      const StepEnd end = replay.take(step);
      static_cast<void>(std::fflush(nullptr));
      send(channel.stream(), end);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  std::_Exit(1);
}
