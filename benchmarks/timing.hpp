#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace vclcheck {

template <typename Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// As `vclcheck bench` measures: three runs to warm up, with `reset` outside the clock.
template <typename Reset, typename Work>
double median_seconds(Reset reset, Work work) {
  constexpr int kWarmUp = 3;
  constexpr int kRuns = 21;
  std::vector<double> runs;
  for (int run = -kWarmUp; run < kRuns; ++run) {
    reset();
    const double seconds = seconds_of(work);
    if (run >= 0) runs.push_back(seconds);
  }
  std::sort(runs.begin(), runs.end());
  return runs[kRuns / 2];
}

/// Positive definite matrices, one after the other. No baseline's time depends on the values.
inline std::vector<double> definite_batch(std::size_t n, std::size_t batch) {
  std::vector<double> values(n * n * batch, 0.5);
  for (std::size_t row = 0; row < n * batch; ++row)
    values[row * n + row % n] = static_cast<double>(2 + row % 7);
  return values;
}

}  // namespace vclcheck
