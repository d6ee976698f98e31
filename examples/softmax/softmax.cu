// An online softmax in float: one warp for each row, and one pass for its maximum and its sum.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename Stored>
__global__ void softmax(int n, const Stored* x, int x_ld, Stored* y, int y_ld) {
  x += static_cast<long long>(blockIdx.x) * x_ld;
  y += static_cast<long long>(blockIdx.x) * y_ld;
  float top = -3.4e38F;
  float sum = 0;
  const auto merge = [&](float other_top, float other_sum) {
    const float higher = fmaxf(top, other_top);
    sum = sum * __expf(top - higher) + other_sum * __expf(other_top - higher);
    top = higher;
  };
  for (int j = threadIdx.x; j < n; j += warpSize) merge(static_cast<float>(x[j]), 1);
  for (int reach = warpSize / 2; reach > 0; reach /= 2)
    merge(__shfl_xor_sync(~0U, top, reach), __shfl_xor_sync(~0U, sum, reach));
  for (int j = threadIdx.x; j < n; j += warpSize)
    y[j] = static_cast<Stored>(__expf(static_cast<float>(x[j]) - top) / sum);
}
