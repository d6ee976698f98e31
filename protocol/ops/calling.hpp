#pragma once

#include "protocol/contract.hpp"

namespace vclcheck::contract {

/// How any operation is called.
struct Calling {
  std::size_t callers = 1;  ///< So many threads make the call at once, on buffers of their own.
  std::size_t threads = 0;  ///< Those of the library itself. Zero leaves them as they are.

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("callers", callers);
    visit("threads", threads);
  }
};

}  // namespace vclcheck::contract
