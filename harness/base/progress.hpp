#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <string>

namespace vclcheck {

/// The last line of the terminal, on stderr. Any thread may call it.
class Progress {
 public:
  /// Something that takes long. It is named on the line while this object lives.
  class Activity {
   public:
    explicit Activity(const std::string& text);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

   private:
    std::list<std::string>::iterator entry_;
  };

  static Progress& line();

  [[nodiscard]] bool on_terminal() const { return on_terminal_; }
  /// `latest` follows `counts`, unless there is an activity to name.
  void show(std::string counts, std::string latest);
  /// Inside a user's program, which has the terminal to itself.
  void mute() { is_muted_ = true; }
  void clear() { show("", ""); }
  /// Keeps the line out of the way while `print` runs.
  void print_above(const std::function<void()>& print);

 private:
  Progress();
  void erase();
  void draw();

  std::mutex mutex_;
  bool on_terminal_;
  bool is_drawn_ = false;
  std::atomic<bool> is_muted_ = false;
  std::string counts_;
  std::string latest_;
  std::list<std::string> activities_;
};

}  // namespace vclcheck
