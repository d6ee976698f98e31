#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <viennacl/forwards.h>
#include <viennacl/backend/memory.hpp>

#include "backends/worker/unsupported.hpp"
#include "protocol/messages.hpp"

namespace vclcheck {

using DeviceMemory = viennacl::backend::mem_handle;

class Job;

/// A static object of this type enters an operation into the worker.
struct Implementation {
  using Function = void (*)(Job&);
  Implementation(const char* op, Function function) noexcept;
};

Bytes download(const DeviceMemory& memory);

/// One request, with its buffers on the device.
class Job {
 public:
  Job(Request request, const DeviceInfo& device) : request_(std::move(request)), device_(device) {}

  /// Uploads, runs `operation` once and then for each timed run, and downloads.
  Response run(Implementation::Function operation) &&;

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] ScalarType type() const { return request_.type; }
  [[nodiscard]] const Parameters& parameters() const { return request_.parameters; }
  [[nodiscard]] bool has(const std::string& name) const { return memory_.count(name) != 0; }
  [[nodiscard]] const Buffer& buffer(const std::string& name) const;
  [[nodiscard]] const Placement& placement(const std::string& name) const {
    return buffer(name).placement;
  }
  DeviceMemory& memory(const std::string& name) { return memory_.at(name); }

  template <typename T>
  [[nodiscard]] T scalar(const std::string& name) const {
    return static_cast<T>(parameters().real(name));
  }

  template <typename T>
  viennacl::vector_base<T> vector(const std::string& name) {
    const Axis& axis = placement(name).rows;
    return viennacl::vector_base<T>(memory(name), axis.size, axis.start, axis.stride);
  }

  template <typename T>
  viennacl::matrix_base<T> matrix(const std::string& name) {
    const Placement& p = placement(name);
    return viennacl::matrix_base<T>(memory(name), p.rows.size, p.rows.start, p.rows.stride,
                                    p.rows.padded, p.cols.size, p.cols.start, p.cols.stride,
                                    p.cols.padded, p.row_major);
  }

  /// A full vector operand as the harness sent it, for calls that take host data.
  template <typename T>
  [[nodiscard]] std::vector<T> host_values(const std::string& name) const {
    std::vector<T> values(placement(name).count());
    if (!values.empty()) {
      std::memcpy(values.data(), buffer(name).bytes.data(), values.size() * sizeof(T));
    }
    return values;
  }

  /// Puts results that ViennaCL returns on the host into a contiguous vector operand.
  template <typename T>
  void store(const std::string& name, const std::vector<T>& values) {
    if (values.size() != placement(name).count()) {
      throw std::length_error("ViennaCL returned " + std::to_string(values.size()) + " values");
    }
    if (values.empty()) return;
    viennacl::backend::memory_write(memory(name), placement(name).offset(0, 0) * sizeof(T),
                                    values.size() * sizeof(T), values.data());
  }

  /// Returns the first `count` elements of `memory` as a further result.
  void emit(const std::string& name, ScalarType type, const DeviceMemory& memory,
            std::size_t count);

  /// Returns `memory` as it is now and as it is after the operation.
  void watch(const std::string& name, const DeviceMemory& memory);

  /// Marks the part of an operation that benchmarks time; without this call it is all of it.
  void timed(const std::function<void()>& work);

 private:
  double run_once(Implementation::Function operation);
  void upload();

  Request request_;
  const DeviceInfo& device_;
  std::map<std::string, DeviceMemory> memory_;
  std::vector<Buffer> emitted_;
  std::vector<Snapshot> snapshots_;
  std::vector<DeviceMemory> watched_;
  std::optional<double> timed_seconds_;
};

}  // namespace vclcheck
