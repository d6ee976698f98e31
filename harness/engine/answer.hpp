#pragma once

#include <future>

#include "harness/engine/attempt.hpp"
#include "harness/targets/bound_target.hpp"

namespace vclcheck {

/// A worker's response, on its way through the judge.
class Answer {
 public:
  /// `output` is what the worker printed meanwhile. `when` says whether judging starts now, on a
  /// thread of its own. `target` must outlive this.
  Answer(const BoundTarget& target, const Trial& trial, Response response, std::string output,
         std::launch when);

  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// Waits for the verdict. Throws Interrupted, or what the binding does.
  void enter_into(Attempt& attempt);

 private:
  Outcome outcome_;
  std::string output_;
  std::future<Attempt> judged_;
};

std::size_t bytes_of(const std::vector<Buffer>& buffers);

}  // namespace vclcheck
