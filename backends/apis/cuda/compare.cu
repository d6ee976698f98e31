#include "backends/apis/cuda/compare.hpp"

#include "backends/apis/cuda/devices.hpp"
#include "protocol/ops/soak.hpp"

namespace vclcheck::cuda {
namespace {

using contract::SoakFinding;

__device__ void note(SoakFinding* finding, unsigned word, unsigned actual, unsigned expected) {
  if (actual == expected || atomicAdd(&finding->differing, 1U) != 0) return;
  finding->word = word;
  finding->actual = actual;
  finding->expected = expected;
}

__global__ void compare_and_poison(uint4* actual, const uint4* expected, SoakFinding* finding,
                                   unsigned poison) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const uint4 found = actual[i];
  const uint4 wanted = expected[i];
  note(finding, 4 * i, found.x, wanted.x);
  note(finding, 4 * i + 1, found.y, wanted.y);
  note(finding, 4 * i + 2, found.z, wanted.z);
  note(finding, 4 * i + 3, found.w, wanted.w);
  actual[i] = make_uint4(poison, poison, poison, poison);
  if (i == 0) finding->has_run = 1;
}

}  // namespace

void compare(const BitComparison<std::byte*>& comparison) {
  constexpr unsigned kThreads = 256;
  compare_and_poison<<<static_cast<unsigned>(comparison.words / 4 / kThreads), kThreads>>>(
      reinterpret_cast<uint4*>(comparison.actual),
      reinterpret_cast<const uint4*>(comparison.expected),
      reinterpret_cast<SoakFinding*>(comparison.findings) + comparison.index,
      contract::kSoakPoison);
  check(cudaGetLastError());
}

}  // namespace vclcheck::cuda
