#pragma once

#include "harness/targets/own/buffers.hpp"

namespace vclcheck::own {

/// The entry's launches for this case. Its scratch buffers join `buffers`. Throws Misfit.
KernelRun kernel_run_of(const Entry& entry, const std::string& folder, const Case& c,
                        Buffers& buffers);

}  // namespace vclcheck::own
