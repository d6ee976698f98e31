#include "harness/engine/post.hpp"

namespace vclcheck {
namespace {

constexpr std::size_t kRememberedCases = 10;
constexpr std::size_t kMostRememberedBytes = std::size_t{16} << 20U;

}  // namespace

Post::Post(std::unique_ptr<Worker> worker) : worker_(std::move(worker)) {
  if (worker_->is_inherited()) history_ = {{"(the cases of earlier tests)", nullptr}};
}

Post::~Post() {
  if (is_busy()) worker_->abandon();
}

void Post::remember(const Trial& trial) {
  history_.push_front(trial);
  history_.resize(std::min(history_.size(), kRememberedCases));
  std::size_t bytes = 0;
  for (Trial& earlier : history_) {
    if (!earlier.problem) break;
    bytes += bytes_of(earlier.request->buffers);
    if (bytes > kMostRememberedBytes) earlier = {earlier.case_id, nullptr};
  }
}

void Post::begin(const Trial& trial, Exchange exchange) {
  constexpr std::size_t kCostOfAnyTrial = std::size_t{256} << 10U;
  const std::size_t cost = kCostOfAnyTrial + bytes_of(trial.request->buffers);
  const auto answer = std::make_shared<std::promise<Answer>>();
  begun_.push_back({trial.request, answer->get_future()});
  begun_requests_.insert(trial.request.get());
  backlog_ += cost;
  if (!exchanges_) exchanges_.emplace();
  exchanges_->add([this, trial, cost, answer, exchange = std::move(exchange)] {
    try {
      if (failure_) std::rethrow_exception(failure_);
      answer->set_value(exchange(*worker_, trial));
    } catch (...) {
      failure_ = std::current_exception();
      answer->set_exception(failure_);
    }
    backlog_ -= cost;
  });
}

Answer Post::collect() {
  std::future<Answer> answer = std::move(begun_.front().answer);
  begun_requests_.erase(begun_.front().request.get());
  begun_.pop_front();
  return answer.get();
}

Response Post::exchange_in_line(const Trial& trial, const std::vector<Trial>& following,
                                Seconds timeout) {
  // The other machine holds them all.
  constexpr std::size_t kMostBytesInLine = std::size_t{64} << 20U;
  if (line_.empty()) worker_->send_ahead(*line_.emplace_back(trial.request), timeout);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < following.size(); ++i) {
    bytes += bytes_of(following[i].request->buffers);
    if (bytes > kMostBytesInLine) break;
    if (i + 1 == line_.size())
      worker_->send_ahead(*line_.emplace_back(following[i].request), timeout);
  }
  line_.pop_front();
  return worker_->response_to(*trial.request, timeout);
}

}  // namespace vclcheck
