#include "backends/apis/cuda/probe.hpp"

#include <algorithm>

namespace vclcheck::cuda {
namespace {

__global__ void do_nothing() {}

}  // namespace

int oldest_built_capability() {
  return std::min({__CUDA_ARCH_LIST__}) / 10;
}

cudaError_t load_a_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

}  // namespace vclcheck::cuda
