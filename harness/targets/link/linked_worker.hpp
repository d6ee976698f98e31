#pragma once

#include "harness/targets/link/link.hpp"

namespace vclcheck {

/// Where a worker gets its link, and leaves it if it is still good.
struct LinkSource {
  std::function<std::unique_ptr<Link>(const IsCancelled&)> take;  ///< Throws LinkFailure.
  std::function<void(std::unique_ptr<Link>)> give_back;
};

/// It has sockets like a worker of this machine. A thread connects, and then moves their bytes.
std::unique_ptr<Launched> linked_worker(const Launch& launch, LinkSource source);

}  // namespace vclcheck
