#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "protocol/parameters.hpp"
#include "protocol/placement.hpp"
#include "protocol/scalar_type.hpp"

namespace vclcheck {

using Bytes = std::vector<std::byte>;

/// The file descriptor on which a worker talks; its stdout and stderr belong to the driver.
inline constexpr int kChannelDescriptor = 3;

struct DeviceInfo {
  std::string id;
  std::string backend;
  std::string name;
  std::string vendor;
  std::string driver;
  std::string card;      ///< Names the hardware: equal for one GPU under CUDA and OpenCL.
  std::string viennacl;  ///< The copy of ViennaCL that the worker was built with.
  bool is_cpu = false;
  bool fp64 = false;
  bool f32_denormals = false;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  // OpenCL's embedded profile has wider limits, and may lack the next two in float.
  bool embedded_profile = false;
  bool f32_rounds_to_nearest = true;
  bool f32_infinities = true;
  std::string unchecked{};  ///< What of the hardware a run on this device leaves out.
  bool int64 = true;        ///< The embedded profile may lack 64-bit integers.
};

/// A worker's first message: all its devices, or the one that it serves, or none if it cannot.
struct Inventory {
  std::vector<DeviceInfo> devices;
  std::string note;  ///< Why there is no device.
  /// Drivers and cards that are installed but cannot be used, each by name and with its status.
  std::vector<std::string> unusable{};
};

/// A whole parent buffer, with the operand's place in it.
struct Buffer {
  std::string name;
  ScalarType type = ScalarType::F32;
  Placement placement;
  Bytes bytes;
};

struct Request {
  std::string op;
  ScalarType type = ScalarType::F32;
  Parameters parameters;
  std::vector<Buffer> buffers;
  std::uint64_t timed_runs = 0;
};

/// Memory whose format only ViennaCL knows, as it was around an operation that may not change it.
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

enum class Outcome : std::uint8_t { Done, Unsupported, Error };

struct Response {
  Outcome outcome = Outcome::Done;
  std::string message;
  std::vector<Buffer> buffers;  ///< The request's, then results whose size only the device knows.
  std::vector<Snapshot> snapshots;
  Timing timing;
};

}  // namespace vclcheck
