#include "backends/worker/job.hpp"

#include <algorithm>
#include <chrono>

#include "backends/worker/backend.hpp"

namespace vclcheck {
namespace {

double synchronized_seconds(const std::function<void()>& work) {
  backend::synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  backend::synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void require_on_device(const std::string& name, const DeviceMemory& memory) {
  if (!backend::owns(memory)) throw std::runtime_error(name + " is not on the selected device");
}

// A download that the driver drops must not leave the uploaded bytes standing.
void download_over(Bytes& bytes, const DeviceMemory& memory) {
  std::fill(bytes.begin(), bytes.end(), std::byte{0xFF});
  viennacl::backend::memory_read(memory, 0, bytes.size(), bytes.data());
}

}  // namespace

Bytes download(const DeviceMemory& memory) {
  Bytes bytes(memory.raw_size());
  if (!bytes.empty()) download_over(bytes, memory);
  return bytes;
}

const Buffer& Job::buffer(const std::string& name) const {
  for (const Buffer& candidate : request_.buffers) {
    if (candidate.name == name) return candidate;
  }
  throw std::logic_error("the request has no operand '" + name + "'");
}

void Job::emit(const std::string& name, ScalarType type, const DeviceMemory& memory,
               std::size_t count) {
  Buffer result{name, type, {}, {}};
  result.placement.rows = {count, 0, 1, count, count};
  result.bytes.resize(result.placement.stored_count() * size_of(type));
  if (count > 0) {
    require_on_device(name, memory);
    viennacl::backend::memory_read(memory, 0, count * size_of(type), result.bytes.data());
  }
  emitted_.push_back(std::move(result));
}

void Job::watch(const std::string& name, const DeviceMemory& memory) {
  if (memory.raw_size() == 0) return;
  require_on_device(name, memory);
  snapshots_.push_back({name, download(memory), {}});
  watched_.push_back(memory);
}

void Job::timed(const std::function<void()>& work) {
  timed_seconds_ = synchronized_seconds(work);
}

void Job::upload() {
  for (const Buffer& operand : request_.buffers) {
    DeviceMemory& target = memory_[operand.name];
    if (target.raw_size() == 0) {
      viennacl::backend::memory_create(target, operand.bytes.size(), viennacl::context());
    }
    viennacl::backend::memory_write(target, 0, operand.bytes.size(), operand.bytes.data());
  }
}

double Job::run_once(Implementation::Function operation) {
  emitted_.clear();
  snapshots_.clear();
  watched_.clear();
  const double whole = synchronized_seconds([&] { operation(*this); });
  return timed_seconds_.value_or(whole);
}

Response Job::run(Implementation::Function operation) && {
  Timing timing;
  timing.upload_seconds = synchronized_seconds([&] { upload(); });

  // Timed runs restore their operands on the device: a transfer would let its clocks fall.
  std::map<std::string, DeviceMemory> pristine;
  if (request_.timed_runs > 0) {
    for (const auto& [name, memory] : memory_) {
      viennacl::backend::memory_create(pristine[name], memory.raw_size(), viennacl::context());
      viennacl::backend::memory_copy(memory, pristine[name], 0, 0, memory.raw_size());
    }
  }
  timing.first_run_seconds = run_once(operation);
  while (timing.run_seconds.size() < request_.timed_runs) {
    for (const auto& [name, memory] : pristine) {
      viennacl::backend::memory_copy(memory, memory_.at(name), 0, 0, memory.raw_size());
    }
    timing.run_seconds.push_back(run_once(operation));
  }

  timing.download_seconds = synchronized_seconds([&] {
    for (Buffer& operand : request_.buffers) {
      require_on_device(operand.name, memory(operand.name));
      download_over(operand.bytes, memory(operand.name));
    }
    for (std::size_t i = 0; i < watched_.size(); ++i) snapshots_[i].after = download(watched_[i]);
  });
  std::move(emitted_.begin(), emitted_.end(), std::back_inserter(request_.buffers));
  return {Outcome::Done, "", std::move(request_.buffers), std::move(snapshots_), timing};
}

}  // namespace vclcheck
