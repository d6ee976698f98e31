#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "protocol/contract.hpp"
#include "protocol/scalar_type.hpp"

/// A user's own code, as one request runs it. The harness has worked out all of it for the case.
namespace vclcheck {

using Bytes = std::vector<std::byte>;

/// One argument of a kernel, or one field of a struct that is passed by value.
struct KernelValue {
  enum class Kind : std::uint8_t { Buffer, Number, Local, Null, Struct };

  Kind kind = Kind::Buffer;
  std::string name;                   ///< As the user wrote it.
  ScalarType type = ScalarType::I32;  ///< Of a buffer's elements.
  std::string role{};                 ///< Of a buffer.
  Value number{};
  /// Such as "u64". Unless it is forced, it holds only where the kernel's declaration is unknown.
  std::string number_type{};
  bool is_forced = false;
  std::uint64_t local_bytes = 0;
};

struct KernelArgument : KernelValue {
  std::vector<KernelValue> fields{};
};

struct KernelLaunch {
  std::string entry;
  std::vector<KernelArgument> arguments{};
  std::vector<std::uint64_t> global{};  ///< A multiple of `local`.
  std::vector<std::uint64_t> local{};   ///< Without it, the driver chooses.
};

/// So many bytes of zeros go before a buffer on the device, and do not come back.
struct LeadingZeros {
  std::string role;
  std::uint64_t bytes = 0;
};

struct KernelRun {
  std::string folder;  ///< Paths in the options and in `source_name` are relative to it.
  std::string source_name;
  std::string source;
  std::string options;
  std::vector<KernelLaunch> launches{};
  std::vector<std::string> scratch{};  ///< The buffers that are neither inputs nor outputs.
  std::vector<LeadingZeros> leads{};
};

struct File {
  std::string name;
  std::string content;
};

/// A file that a program must write, and the buffer that its values belong in.
struct ProgramOutput {
  std::string name;
  std::string role;
  ScalarType type = ScalarType::F64;
  std::uint64_t rows = 0;  ///< Of all matrices of a batch.
  std::uint64_t cols = 1;
};

struct ProgramRun {
  std::string folder;  ///< Its working folder.
  std::vector<std::string> command;
  std::vector<File> inputs{};
  std::vector<ProgramOutput> outputs{};
  bool stays_alive = false;  ///< It takes one case after another on its standard input.
};

/// The name of a type in OpenCL C and in CUDA.
constexpr std::string_view kernel_type_name(ScalarType type) {
  constexpr std::array<std::string_view, kScalarTraits.size()> kNames{
      "float",   "double", "int",           "long",          "unsigned",      "float2",
      "double2", "half",   "__nv_bfloat16", "__nv_fp8_e4m3", "__nv_fp8_e5m2", "char"};
  return kNames.at(static_cast<std::size_t>(type));
}

namespace contract {
/// The request's kernel or program says what is to be done.
struct OwnCode : NoFields {
  static constexpr const char* kName = "own";
};
}  // namespace contract

}  // namespace vclcheck
