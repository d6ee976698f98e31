#include "harness/base/progress.hpp"

#include <unistd.h>

#include "harness/base/console.hpp"

namespace vclcheck {

Progress::Activity::Activity(const std::string& text) {
  Progress& progress = line();
  const std::lock_guard lock(progress.mutex_);
  entry_ = progress.activities_.insert(progress.activities_.end(), text);
  if (!progress.on_terminal_ && !progress.is_muted_) complain("still " + text);
  progress.draw();
}

Progress::Activity::~Activity() {
  Progress& progress = line();
  const std::lock_guard lock(progress.mutex_);
  progress.activities_.erase(entry_);
  progress.draw();
}

Progress::Progress() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}

Progress& Progress::line() {
  static Progress progress;
  return progress;
}

void Progress::show(std::string counts, std::string latest) {
  const std::lock_guard lock(mutex_);
  counts_ = std::move(counts);
  latest_ = std::move(latest);
  draw();
}

void Progress::print_above(const std::function<void()>& print) {
  const std::lock_guard lock(mutex_);
  erase();
  print();
  draw();
}

void Progress::erase() {
  if (is_drawn_) std::cerr << "\r\x1B[K";
  is_drawn_ = false;
}

void Progress::draw() {
  if (!on_terminal_ || is_muted_) return;
  erase();
  const std::string text = counts_ + (activities_.empty() ? latest_ : activities_.front());
  std::cerr << text.substr(0, 79);
  is_drawn_ = !text.empty();
}

}  // namespace vclcheck
