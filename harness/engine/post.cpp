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
  answer_.wait();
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
  begun_ = trial.request;
  answer_ = std::async(std::launch::async, std::move(exchange), std::ref(*worker_), trial);
}

}  // namespace vclcheck
