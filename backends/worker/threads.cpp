#include "backends/worker/threads.hpp"

#include <algorithm>
#include <future>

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

bool has_same_bytes(const std::vector<Buffer>& one, const std::vector<Buffer>& other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](const Buffer& a, const Buffer& b) { return a.bytes == b.bytes; });
}

/// The answer of a call alone, with each other one that the callers got.
class DistinctAnswers {
 public:
  explicit DistinctAnswers(Response alone) : response_(std::move(alone)) {}

  /// Gives whether there is room for more. A library may sum in another order each time.
  bool add(std::vector<Buffer> answer) {
    constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
    const std::lock_guard lock(mutex_);
    std::vector<std::vector<Buffer>>& others = response_.other_answers;
    const auto is_same = [&](const std::vector<Buffer>& known) {
      return has_same_bytes(known, answer);
    };
    if (!is_same(response_.buffers) && std::none_of(others.begin(), others.end(), is_same)) {
      for (const Buffer& buffer : answer) bytes_ += buffer.size();
      others.push_back(std::move(answer));
    }
    return bytes_ < kMostBytes;
  }
  Response response() && { return std::move(response_); }

 private:
  std::mutex mutex_;
  Response response_;
  std::size_t bytes_ = 0;
};

Response answers_to_callers(const Request& request, std::size_t callers, Device& device,
                            const std::function<void(Job&)>& operation) {
  constexpr std::size_t kCallsEach = 24;
  DistinctAnswers answers(Job(request, device).run(operation));
  const Request other = with_halved_values(request);
  const auto call = [&](std::size_t caller) {
    device.attach_thread();
    for (std::size_t turn = caller; turn < caller + kCallsEach; ++turn) {
      Response answer = Job(turn % 2 == 0 ? request : other, device).run(operation);
      if (turn % 2 == 0 && !answers.add(std::move(answer.buffers))) return;
    }
  };
  std::vector<std::future<void>> running;
  while (running.size() < callers)
    running.push_back(std::async(std::launch::async, call, running.size()));
  for (std::future<void>& caller : running) caller.get();
  return std::move(answers).response();
}

}  // namespace

ThreadSetting::ThreadSetting(Exchange exchange) noexcept {
  exchange_threads = exchange;
}

Response run_as_called(Request request, Device& device,
                       const std::function<void(Job&)>& operation) {
  const auto calling = contract::read<contract::Calling>(request.call.parameters);
  const ChosenThreads threads(calling.threads);
  if (calling.callers > 1) return answers_to_callers(request, calling.callers, device, operation);
  return Job(std::move(request), device).run(operation);
}

}  // namespace vclcheck
