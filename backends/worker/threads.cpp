#include "backends/worker/threads.hpp"

#include <future>
#include <numeric>

#include "protocol/ops/calling.hpp"

namespace vclcheck {
namespace {

ThreadSetting::Exchange exchange_threads = nullptr;

class ChosenThreads {
 public:
  explicit ChosenThreads(std::size_t count) {
    if (count == 0) return;
    if (exchange_threads == nullptr) throw Unsupported("the library takes no number of threads");
    before_ = exchange_threads(count);
  }
  ChosenThreads(const ChosenThreads&) = delete;
  ChosenThreads& operator=(const ChosenThreads&) = delete;
  ~ChosenThreads() {
    if (before_) exchange_threads(*before_);
  }

 private:
  std::optional<std::size_t> before_;
};

/// Callers that overwrite each other's data would go unnoticed if they all had the same.
Request with_halved_values(Request request) {
  for (Buffer& buffer : request.buffers) {
    const ScalarType type = component_of(buffer.type);
    if (type != ScalarType::F32 && type != ScalarType::F64) continue;
    visit_real(type, [&](auto value) {
      for (std::size_t at = 0; at < buffer.bytes.size(); at += sizeof value) {
        std::memcpy(&value, &buffer.bytes[at], sizeof value);
        value /= 2;
        std::memcpy(&buffer.bytes[at], &value, sizeof value);
      }
    });
  }
  return request;
}

std::size_t differing_bytes(const Response& one, const Response& other) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(one.buffers.size(), other.buffers.size()); ++i) {
    const Bytes& a = one.buffers[i].bytes;
    const Bytes& b = other.buffers[i].bytes;
    if (a == b) continue;
    count = a.size() != b.size() ? count + a.size()
                                 : std::inner_product(a.begin(), a.end(), b.begin(), count,
                                                      std::plus<>(), std::not_equal_to<>());
  }
  return count;
}

Response most_unusual_answer(const Request& request, std::size_t callers, Device& device,
                             const std::function<void(Job&)>& operation) {
  constexpr std::size_t kCallsEach = 24;
  const Response alone = Job(request, device).run(operation);
  const Request other = with_halved_values(request);
  Response chosen = alone;
  std::size_t most = 0;
  std::mutex mutex;
  const auto call = [&](std::size_t caller) {
    device.attach_thread();
    for (std::size_t turn = caller; turn < caller + kCallsEach; ++turn) {
      Response answer = Job(turn % 2 == 0 ? request : other, device).run(operation);
      const std::size_t difference = turn % 2 == 0 ? differing_bytes(answer, alone) : 0;
      const std::lock_guard lock(mutex);
      if (difference > most) std::tie(chosen, most) = std::pair(std::move(answer), difference);
    }
  };
  std::vector<std::future<void>> running;
  while (running.size() < callers)
    running.push_back(std::async(std::launch::async, call, running.size()));
  for (std::future<void>& caller : running) caller.get();
  return chosen;
}

}  // namespace

ThreadSetting::ThreadSetting(Exchange exchange) noexcept {
  exchange_threads = exchange;
}

Response run_as_called(Request request, Device& device,
                       const std::function<void(Job&)>& operation) {
  const auto calling = contract::read<contract::Calling>(request.call.parameters);
  const ChosenThreads threads(calling.threads);
  if (calling.callers > 1) return most_unusual_answer(request, calling.callers, device, operation);
  return Job(std::move(request), device).run(operation);
}

}  // namespace vclcheck
