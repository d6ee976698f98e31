#include "backends/libraries/blas/own_threads.hpp"

#include <array>

#include "backends/libraries/blas/installation.hpp"
#include "backends/worker/threads.hpp"

namespace vclcheck::blas {
namespace {

/// A function that takes a narrower integer finds the same value in its register.
struct ThreadFunctions {
  int (*get)();
  void (*set)(std::int64_t);
};

std::optional<ThreadFunctions> thread_functions() {
  constexpr std::array kNames{
      std::pair{"openblas_get_num_threads", "openblas_set_num_threads"},
      std::pair{"MKL_Get_Max_Threads", "MKL_Set_Num_Threads"},
      std::pair{"bli_thread_get_num_threads", "bli_thread_set_num_threads"}};
  const std::optional<Object>& blas = installation().blas;
  if (!blas) return std::nullopt;
  for (const auto& [get, set] : kNames) {
    const ThreadFunctions found{blas->c_function<int()>(get),
                                blas->c_function<void(std::int64_t)>(set)};
    if (found.get != nullptr && found.set != nullptr) return found;
  }
  return std::nullopt;
}

const ThreadSetting kThreadSetting([](std::size_t count) {
  const ThreadFunctions functions = thread_functions().value();
  // BLIS says -1 until it is told a number, and then uses one thread.
  const auto before = static_cast<std::size_t>(std::max(functions.get(), 1));
  functions.set(static_cast<std::int64_t>(count));
  return before;
});

}  // namespace

bool takes_threads() {
  return thread_functions().has_value();
}

}  // namespace vclcheck::blas
