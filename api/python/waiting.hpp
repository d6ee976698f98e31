#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <thread>

namespace vclcheck::api {

/// Static objects must not be destroyed under a thread that still uses them.
inline void leave_at_once_if_running(int status, void* running) {
  if (*static_cast<std::atomic<int>*>(running) == 0) return;
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(status);
}

/// The result of `compute`, which runs without the GIL. After Ctrl-C it is left to run to its end,
/// so it must own all that it uses.
template <typename Compute>
auto without_gil(Compute compute) {
  static std::atomic<int> running = 0;
  std::packaged_task<decltype(compute())()> task(std::move(compute));
  auto result = task.get_future();
  ++running;
  std::thread([work = std::move(task)]() mutable {
    std::exchange(work, {})();
    --running;
  }).detach();
  const auto is_ready = [&] {
    const pybind11::gil_scoped_release released;
    return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!is_ready()) {
    if (PyErr_CheckSignals() == 0) continue;
    ::on_exit(leave_at_once_if_running, &running);
    throw pybind11::error_already_set();
  }
  return result.get();
}

}  // namespace vclcheck::api
