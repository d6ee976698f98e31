// A layer in front of the OpenCL loader (LD_PRELOAD) for blind.py. It knows a program by a hash of
// its source. The environment names what it uses:
//   SWAPPER_SOURCES    a folder that gets HASH.cl for each program
//   SWAPPER_LAUNCHES   a file that gets a line for each launch: the size of the journal, which
//                      tells the case, then HASH, the kernel and its work sizes
//   SWAPPER_OUT        the run's --out, where that journal lies
//   SWAPPER_CHANGES    a folder in which HASH.cl replaces a program, and HASH.KERNEL.cl one kernel.
//                      It gets the file `unbuildable` if the latter does not compile
//   SWAPPER_ORIGINAL   makes that change a fault of the optimiser. It spares builds with
//                      -cl-opt-disable, and also hits other programs that hold this text, less its
//                      white space; for them the change is in KERNEL.cl

#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace {

namespace fs = std::filesystem;

fs::path setting(const std::string& key) {
  const char* value = std::getenv(("SWAPPER_" + key).c_str());
  return value != nullptr ? value : "";
}

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

std::map<cl_program, std::string> hashes;
std::map<cl_program, bool> holds_original;
std::map<cl_kernel, std::string> kernel_hashes;

std::string name_of(cl_kernel kernel) {
  std::array<char, 256> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

/// Empty if there is none.
std::string change_named(const std::string& name) {
  std::ostringstream content;
  if (!setting("CHANGES").empty())
    content << std::ifstream(setting("CHANGES") / (name + ".cl")).rdbuf();
  return content.str();
}

cl_program program_from(cl_context context, const std::string& source, cl_int* error) {
  const char* text = source.c_str();
  return next<decltype(clCreateProgramWithSource)>("clCreateProgramWithSource")(context, 1, &text,
                                                                                nullptr, error);
}

/// From a program of its own, so that the driver compiles nothing else again.
cl_kernel replacement_of(cl_kernel kernel, const std::string& source) {
  cl_context context = nullptr;
  clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, nullptr);
  cl_program program = program_from(context, source, nullptr);
  if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS) {
    const std::ofstream mark(setting("CHANGES") / "unbuildable");
    std::_Exit(1);
  }
  return clCreateKernel(program, name_of(kernel).c_str(), nullptr);
}

bool is_optimised(cl_program program) {
  cl_device_id device = nullptr;
  clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
  std::array<char, 4096> options{};
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, options.size() - 1,
                        options.data(), nullptr);
  return std::string(options.data()).find("-cl-opt-disable") == std::string::npos;
}

std::string change_for(cl_program program, const std::string& kernel) {
  if (!setting("ORIGINAL").empty() && !is_optimised(program)) return "";
  return change_named(holds_original[program] ? kernel : hashes[program] + "." + kernel);
}

void note_launch(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local) {
  if (setting("LAUNCHES").empty()) return;
  static std::ofstream log(setting("LAUNCHES"), std::ios::app);
  static const fs::path journal = fs::directory_iterator(setting("OUT"))->path() / "results.jsonl";
  log << fs::file_size(journal) << ' ' << kernel_hashes[kernel] << ' ' << name_of(kernel) << ' ';
  for (cl_uint i = 0; i < dimensions; ++i)
    log << global[i] << '/' << (local != nullptr ? local[i] : 0) << ',';
  log << '\n' << std::flush;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source +=
        lengths != nullptr && lengths[i] > 0 ? std::string(strings[i], lengths[i]) : strings[i];
  const std::string hash = std::to_string(std::hash<std::string>()(source));
  if (!setting("SOURCES").empty()) std::ofstream(setting("SOURCES") / (hash + ".cl")) << source;
  const std::string changed = change_named(hash);
  cl_program program = program_from(context, changed.empty() ? source : changed, error);
  hashes[program] = hash;
  source.erase(std::remove_if(source.begin(), source.end(), [](char c) { return c <= ' '; }),
               source.end());
  holds_original[program] =
      !setting("ORIGINAL").empty() && source.find(setting("ORIGINAL")) != std::string::npos;
  return program;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count) {
  const cl_int status =
      next<decltype(clCreateKernelsInProgram)>(__func__)(program, room, kernels, count);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && count != nullptr && i < *count;
       ++i) {
    const std::string changed = change_for(program, name_of(kernels[i]));
    if (!changed.empty()) kernels[i] = replacement_of(kernels[i], changed);
    kernel_hashes[kernels[i]] = hashes[program];
  }
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* events, cl_event* event) {
  note_launch(kernel, dimensions, global, local);
  return next<decltype(clEnqueueNDRangeKernel)>(__func__)(queue, kernel, dimensions, offset, global,
                                                          local, waits, events, event);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                     const cl_event* events, cl_event* event) {
  const size_t one = 1;
  note_launch(kernel, 1, &one, &one);
  return next<decltype(clEnqueueTask)>(__func__)(queue, kernel, waits, events, event);
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
