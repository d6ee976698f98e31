#pragma once

#include <functional>

#include "backends/worker/job.hpp"

/// Calls with a chosen number of threads, outside the library or within it.
namespace vclcheck {

/// A static object of this type tells the worker how its library is given a number of threads.
class ThreadSetting {
 public:
  /// Sets the number, and returns the one before.
  using Exchange = std::size_t (*)(std::size_t);

  explicit ThreadSetting(Exchange exchange) noexcept;
};

/// Runs the request as its contract::Calling says. Each distinct answer of several callers is
/// given.
Response run_as_called(Request request, Device& device, const std::function<void(Job&)>& operation);

}  // namespace vclcheck
