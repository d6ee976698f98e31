#pragma once

#include <cuda_runtime.h>

/// What only code compiled by nvcc can tell about this build.
namespace vclcheck::cuda {

/// The lowest compute capability that there is code for, such as 75.
int oldest_built_capability();

/// Loads a kernel on the current card, for which the driver needs a context there.
cudaError_t load_a_kernel();

}  // namespace vclcheck::cuda
