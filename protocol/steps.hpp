#pragma once

#include <optional>

#include "protocol/own_code.hpp"

/// A library's calls to OpenCL, each with all that it takes to make it again elsewhere.
namespace vclcheck {

struct StepArgument {
  enum class Kind : std::uint8_t { Plain, Buffer, Local };

  Kind kind = Kind::Plain;
  Bytes value{};
  std::uint64_t number = 0;  ///< A place in the step's buffers, or the bytes of local memory.
};

struct BufferState {
  std::uint64_t id = 0;  ///< The same in all steps of one worker.
  Bytes bytes;
};

struct ProgramSource {
  std::string text;
  std::string options;
  std::string folder;  ///< Paths in the options are relative to it.
};

struct Step {
  enum class Kind : std::uint8_t { Build, Launch, Create, Write, Read, Copy };

  Kind kind = Kind::Build;
  std::vector<BufferState> buffers{};  ///< Before the step. A copy goes from the last to the first.

  ProgramSource program{};
  std::string kernel{};
  bool is_made_with_all = false;  ///< By clCreateKernelsInProgram.
  std::vector<StepArgument> arguments{};
  std::vector<std::uint64_t> offset{};  ///< It and `local` may be empty.
  std::vector<std::uint64_t> global{};
  std::vector<std::uint64_t> local{};

  // Of a transfer.
  std::uint64_t at = 0;
  std::uint64_t from = 0;
  std::uint64_t size = 0;
  Bytes data{};
};

/// A replay puts so many bytes of this value on either side of each buffer.
inline constexpr std::size_t kGuardBytes = 16384;
inline constexpr std::byte kGuardValue{0xff};

struct StepEnd {
  std::int32_t status = 0;  ///< OpenCL's.
  std::vector<Bytes> buffers{};
  Bytes data{};  ///< That was read.

  // Only from a replay.
  std::string refusal{};                    ///< What goes with a status.
  std::vector<std::string> declarations{};  ///< Of the arguments, as in "float* x", if known.
  std::string stray_write{};                ///< Where it changed a guard.
};

/// The answer to a step that a library is about to take. With an end, a launch is not made, and
/// its buffers get those values.
struct Ruling {
  std::optional<StepEnd> end;
};

}  // namespace vclcheck
