#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/worker/device.hpp"
#include "backends/worker/spreading.hpp"
#include "backends/worker/unsupported.hpp"

namespace vclcheck {

/// One request, with its buffers on the device.
class Job {
 public:
  Job(Request request, Device& device) : request_(std::move(request)), device_(device) {}

  /// Uploads, runs `operation` once and then for each timed run, and downloads.
  Response run(const std::function<void(Job&)>& operation) &&;

  /// For a caller that keeps the memory, and starts the operation itself.
  void lend(const std::string& role, std::shared_ptr<Memory> memory) {
    memory_[role] = std::move(memory);
  }

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] ScalarType type() const { return request_.call.type; }
  [[nodiscard]] const Parameters& parameters() const { return request_.call.parameters; }
  /// Its bytes may have been given up; see `sent_bytes`.
  [[nodiscard]] const Buffer& buffer(const std::string& role) const;
  [[nodiscard]] const Placement& placement(const std::string& role) const {
    return buffer(role).placement;
  }
  [[nodiscard]] Memory& memory(const std::string& role) const { return *memory_.at(role); }

  /// A buffer as the harness sent it. Ask before the operation changes it on the device.
  [[nodiscard]] Bytes sent_bytes(const std::string& role) const;

  /// Likewise the elements of a full vector, for calls that take host data.
  template <typename T>
  [[nodiscard]] std::vector<T> host_values(const std::string& role) const {
    std::vector<T> values(placement(role).count());
    read_sent(role, values.size() * sizeof(T), values.data());
    return values;
  }

  /// Puts results that the library returns on the host into a contiguous vector operand.
  template <typename T>
  void store(const std::string& role, const std::vector<T>& values) {
    if (values.size() != placement(role).count()) {
      throw std::length_error("the library returned " + std::to_string(values.size()) + " values");
    }
    if (values.empty()) return;
    memory(role).write(placement(role).first() * sizeof(T), values.size() * sizeof(T),
                       values.data());
  }

  /// Returns the first `count` elements of `memory` as a further result.
  void emit(const std::string& role, ScalarType type, const Memory& memory, std::size_t count);
  void emit(File file) { files_.push_back(std::move(file)); }

  /// Returns the first `bytes` of `memory` as they are now and as they are after the operation.
  void watch(const std::string& name, std::unique_ptr<const Memory> memory, std::size_t bytes);

  /// Marks the part of an operation that benchmarks time; without this call it is all of it.
  void timed(const std::function<void()>& work);

 private:
  void read_sent(const std::string& role, std::size_t size, void* data) const;
  void upload();
  void download();
  double synchronized_seconds(const std::function<void()>& work);
  double run_once(const std::function<void(Job&)>& operation);

  Request request_;
  Device& device_;
  std::map<std::string, std::shared_ptr<Memory>> memory_;
  std::map<std::string, Spreading> spread_;
  std::vector<Buffer> emitted_;
  std::vector<File> files_;
  std::vector<Snapshot> snapshots_;
  std::vector<std::unique_ptr<const Memory>> watched_;
  std::optional<double> timed_seconds_;
};

}  // namespace vclcheck
