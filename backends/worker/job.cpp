#include "backends/worker/job.hpp"

#include <algorithm>
#include <chrono>

namespace vclcheck {
namespace {

/// From this size on, the host does not keep a second copy of what is on the device.
constexpr std::size_t kLargeBuffer = std::size_t{16} << 20U;

std::size_t bytes_in(const Buffer& buffer) {
  return buffer.placement.stored_count() * size_of(buffer.type);
}

// A download that the driver drops must not leave the uploaded bytes standing.
void download_over(Bytes& bytes, std::size_t size, const Memory& memory) {
  bytes.assign(size, std::byte{0xFF});
  if (size > 0) memory.read(0, size, bytes.data());
}

}  // namespace

const Buffer& Job::buffer(const std::string& role) const {
  for (const Buffer& candidate : request_.buffers) {
    if (candidate.name == role) return candidate;
  }
  throw std::logic_error("the request has no operand '" + role + "'");
}

void Job::read_sent(const std::string& role, std::size_t size, void* data) const {
  const Bytes& kept = buffer(role).bytes;
  if (size == 0) return;
  if (kept.empty()) return memory(role).read(0, size, data);
  std::memcpy(data, kept.data(), size);
}

Bytes Job::sent_bytes(const std::string& role) const {
  Bytes bytes(bytes_in(buffer(role)));
  read_sent(role, bytes.size(), bytes.data());
  return bytes;
}

void Job::emit(const std::string& role, ScalarType type, const Memory& memory, std::size_t count) {
  Buffer result{role, type, {}, {}};
  result.placement.rows = {count, 0, 1, count, count};
  result.bytes.resize(result.placement.stored_count() * size_of(type));
  if (count > 0) memory.read(0, count * size_of(type), result.bytes.data());
  emitted_.push_back(std::move(result));
}

void Job::watch(const std::string& name, std::unique_ptr<const Memory> memory, std::size_t bytes) {
  snapshots_.push_back({name, {}, {}});
  download_over(snapshots_.back().before, bytes, *memory);
  watched_.push_back(std::move(memory));
}

void Job::timed(const std::function<void()>& work) {
  timed_seconds_ = synchronized_seconds(work);
}

double Job::synchronized_seconds(const std::function<void()>& work) {
  device_.synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  device_.synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Job::run_once(const std::function<void(Job&)>& operation) {
  emitted_.clear();
  files_.clear();
  snapshots_.clear();
  watched_.clear();
  const double whole = synchronized_seconds([&] { operation(*this); });
  return timed_seconds_.value_or(whole);
}

void Job::upload() {
  for (Buffer& operand : request_.buffers) {
    Bytes& bytes = operand.bytes;
    if (Spreading::applies_to(operand.placement)) {
      if (request_.timed_runs > 0) throw Unsupported("a huge leading dimension is not timed");
      const Spreading& spreading = spread_.emplace(operand.name, operand).first->second;
      memory_[operand.name] = spreading.upload(bytes, device_);
      operand.placement = spreading.on_device();
      continue;
    }
    memory_[operand.name] = device_.allocate(bytes.size(), operand.placement.fenced);
    if (!bytes.empty()) memory(operand.name).write(0, bytes.size(), bytes.data());
    if (bytes.size() >= kLargeBuffer && request_.timed_runs == 0) bytes = Bytes();
  }
}

void Job::download() {
  for (std::size_t i = 0; i < watched_.size(); ++i)
    download_over(snapshots_[i].after, snapshots_[i].before.size(), *watched_[i]);
  for (Buffer& operand : request_.buffers) {
    if (const auto spread = spread_.find(operand.name); spread != spread_.end()) {
      operand.placement = spread->second.as_sent();
      spread->second.download(memory(operand.name), operand.bytes);
      continue;
    }
    const bool was_given_up = operand.bytes.empty();
    download_over(operand.bytes, bytes_in(operand), memory(operand.name));
    if (was_given_up) memory_.erase(operand.name);
  }
}

Response Job::run(const std::function<void(Job&)>& operation) && {
  Timing timing;
  timing.upload_seconds = synchronized_seconds([&] { upload(); });

  // Timed runs restore their operands on the device: a transfer would let its clocks fall.
  std::map<const Buffer*, std::unique_ptr<Memory>> pristine;
  for (const Buffer& operand : request_.buffers) {
    if (request_.timed_runs == 0 || operand.bytes.empty()) continue;
    pristine[&operand] = device_.allocate(operand.bytes.size(), false);
    pristine[&operand]->copy(0, operand.bytes.size(), memory(operand.name), 0);
  }
  timing.first_run_seconds = run_once(operation);
  while (timing.run_seconds.size() < request_.timed_runs) {
    for (const auto& [operand, copy] : pristine)
      memory(operand->name).copy(0, operand->bytes.size(), *copy, 0);
    timing.run_seconds.push_back(run_once(operation));
  }

  timing.download_seconds = synchronized_seconds([&] { download(); });
  std::move(emitted_.begin(), emitted_.end(), std::back_inserter(request_.buffers));
  return {Outcome::Done,         "",     std::move(request_.buffers),
          std::move(snapshots_), timing, std::move(files_)};
}

}  // namespace vclcheck
