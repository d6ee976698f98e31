#pragma once

#include <cuda_runtime.h>
#include <nvrtc.h>

#include <boost/core/demangle.hpp>
#include <sstream>

#include "backends/libraries/own/kernels.hpp"
#include "backends/worker/shared_object.hpp"

/// Compiles a user's CUDA kernel. It needs no card.
namespace vclcheck::own {

inline const SharedObject& nvrtc() {
  static const SharedObject loaded(
      {fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000), "libnvrtc.so"},
      fmt::format("install NVIDIA's package cuda-nvrtc-{}-{}", CUDART_VERSION / 1000,
                  CUDART_VERSION % 1000 / 10));
  return loaded;
}
#define NVRTC(name) vclcheck::own::nvrtc().find<decltype(name)>(#name)

struct Compiled {
  std::string cubin;
  std::string symbol;
  std::vector<Declared> parameters;
};

/// From a name like "void f<void (*)(int, float const*)>()".
inline std::vector<Declared> parameters_in(const std::string& name) {
  std::vector<Declared> parameters;
  std::string text;
  int depth = 0;
  for (const char c : name.substr(name.find("(*)(") + 4)) {
    if (depth == 0 && (c == ',' || c == ')')) {
      boost::trim(text);
      const auto kind =
          boost::contains(text, "*") ? KernelValue::Kind::Buffer : KernelValue::Kind::Number;
      const std::string type = boost::erase_all_copy(text.substr(0, text.find('*')), " const");
      if (!text.empty()) parameters.push_back({kind, type, std::exchange(text, "")});
      if (c == ')') break;
      continue;
    }
    depth += (c == '<' || c == '(' ? 1 : 0) - (c == '>' || c == ')' ? 1 : 0);
    text += c;
  }
  return parameters;
}

/// Those of the short types, such as cuda_fp16.h, lie there.
inline std::filesystem::path toolkit_headers() {
  return file_of(nvrtc().find<void>("nvrtcVersion")).parent_path().parent_path() / "include";
}

/// `architecture` is like 90.
inline Compiled compiled(const KernelRun& run, const std::string& entry, int architecture) {
  // The kernel's type becomes part of this template's name, and so tells its parameters.
  const std::string source =
      source_to_compile(run) + "template <typename> __global__ void vclcheck_signature() {}\n";
  const std::string signature = fmt::format("vclcheck_signature<decltype(&{})>", entry);
  nvrtcProgram program = nullptr;
  NVRTC(nvrtcCreateProgram)
  (&program, source.c_str(), run.source_name.c_str(), 0, nullptr, nullptr);
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> guard(
      &program, NVRTC(nvrtcDestroyProgram));
  for (const std::string& name : {entry, signature})
    NVRTC(nvrtcAddNameExpression)(program, name.c_str());

  std::vector<std::string> words{fmt::format("-arch=sm_{}", architecture), "-lineinfo",
                                 "-I" + include_folder(run), "-I" + toolkit_headers().string()};
  std::istringstream given(run.options);
  for (std::string word; given >> word;) words.push_back(word);
  std::vector<const char*> options;
  options.reserve(words.size());
  for (const std::string& word : words) options.push_back(word.c_str());
  const nvrtcResult status =
      NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
  std::size_t size = 0;
  if (status != NVRTC_SUCCESS) {
    NVRTC(nvrtcGetProgramLogSize)(program, &size);
    std::string log(size, '\0');
    NVRTC(nvrtcGetProgramLog)(program, log.data());
    refuse_to_build(log.substr(0, log.find('\0')) + NVRTC(nvrtcGetErrorString)(status));
  }
  const auto lowered = [&](const std::string& name) {
    const char* symbol = nullptr;
    if (NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &symbol) != NVRTC_SUCCESS)
      throw Mishap(Outcome::Refused,
                   fmt::format("entry: {} has no kernel '{}'", run.source_name, entry));
    return std::string(symbol);
  };
  NVRTC(nvrtcGetCUBINSize)(program, &size);
  Compiled result{std::string(size, '\0'), lowered(entry),
                  parameters_in(boost::core::demangle(lowered(signature).c_str()))};
  NVRTC(nvrtcGetCUBIN)(program, result.cubin.data());
  return result;
}

}  // namespace vclcheck::own
