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
  if (!is_busy()) return;
  worker_->abandon();
  begun_.clear();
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

void Post::begin(const Trial& trial, std::function<Answer(Worker&, const Trial&)> exchange) {
  std::promise<void> answered;
  Begun begun{trial.request, answered.get_future().share(), {}};
  begun.answer = std::async(
      std::launch::async,
      [&worker = *worker_, trial, exchange = std::move(exchange),
       before = is_busy() ? begun_.back().answered
                          : std::shared_future<void>()](std::promise<void> done) {
        try {
          if (before.valid()) before.get();
          Answer answer = exchange(worker, trial);
          done.set_value();
          return answer;
        } catch (...) {
          done.set_exception(std::current_exception());
          throw;
        }
      },
      std::move(answered));
  begun_.push_back(std::move(begun));
}

std::size_t Post::backlog() const {
  return std::count_if(begun_.begin(), begun_.end(), [](const Begun& begun) {
    return begun.answered.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  });
}

bool Post::has_begun(const Trial& trial) const {
  return std::any_of(begun_.begin(), begun_.end(),
                     [&](const Begun& begun) { return begun.request == trial.request; });
}

Answer Post::collect() {
  std::future<Answer> answer = std::move(begun_.front().answer);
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
