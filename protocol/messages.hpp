#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "protocol/own_code.hpp"
#include "protocol/parameters.hpp"
#include "protocol/placement.hpp"
#include "protocol/target.hpp"

namespace vclcheck {

/// The file descriptor on which a worker talks; its stdout and stderr belong to the driver.
inline constexpr int kChannelDescriptor = 3;

/// A driver or card that is installed, but gives no device. The harness decides if that is a fault.
struct Trouble {
  enum class Kind : std::uint8_t {
    Broken,
    NoHardware,        ///< A driver that answers, and says that it has no device.
    NoHardwareForMesa  ///< Likewise; distributions install Mesa's drivers on every machine.
  };

  Kind kind = Kind::Broken;
  std::vector<std::string> names;  ///< What people call it; the first is the shortest.
  std::string message;             ///< With its name and status.
};

/// A worker's first message: all its devices, or the one that it serves, or none if it cannot.
struct Inventory {
  std::vector<DeviceInfo> devices;
  std::string note;  ///< Why there is no device.
  std::vector<Trouble> troubles{};
  Library library{};
  /// Why the library cannot be loaded, with the package that has it. There is then no device.
  std::string missing{};
};

/// A whole parent buffer, with the operand's place in it.
struct Buffer {
  std::string name;
  ScalarType type = ScalarType::F32;
  Placement placement;
  Bytes bytes;
  /// If a request's buffer has this, it holds no `bytes`: they are got whenever they are needed.
  std::function<std::shared_ptr<const Bytes>()> source{};

  [[nodiscard]] std::size_t size() const {
    return source ? placement.stored_count() * size_of(type) : bytes.size();
  }
  /// Must not outlive the buffer.
  [[nodiscard]] std::shared_ptr<const Bytes> content() const {
    return source ? source() : std::shared_ptr<const Bytes>(std::shared_ptr<void>(), &bytes);
  }
};

struct Request {
  Call call;
  std::vector<Buffer> buffers;
  std::uint64_t timed_runs = 0;
  std::optional<KernelRun> kernel{};
  std::optional<ProgramRun> program{};
};

/// Memory whose format only the library knows, as it was around an operation that may not change
/// it.
struct Snapshot {
  std::string name;
  Bytes before;
  Bytes after;
};

struct Timing {
  double upload_seconds = 0;
  double first_run_seconds = 0;  ///< Includes whatever kernels had to be compiled.
  double download_seconds = 0;
  std::vector<double> run_seconds;
};

enum class Outcome : std::uint8_t {
  Done,
  Unsupported,
  Error,
  // Only for a user's own code:
  Crashed,
  Unbuildable,
  Refused  ///< The library file does not describe the code.
};

struct Response {
  Outcome outcome = Outcome::Done;
  std::string message;
  std::vector<Buffer> buffers;  ///< The request's, then results whose size only the device knows.
  std::vector<Snapshot> snapshots;
  Timing timing;
  std::vector<File> files{};  ///< A program's outputs, in their order.
  std::int32_t signal = 0;    ///< That ended a program which crashed.
  /// What the same call gave to other callers, where it differs from `buffers`.
  std::vector<std::vector<Buffer>> other_answers{};
};

}  // namespace vclcheck
