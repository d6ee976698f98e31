// A sparse product in which a few work-items share each row. It is never told the number of
// columns.
#define LANES 4
#define GROUP 64

__kernel void csr(const int rows, __global const int* starts, __global const int* columns,
                  __global const float* values, __global const float* x, __global float* y) {
  __local float parts[GROUP];
  const int item = get_local_id(0), lane = item % LANES;
  const int row = get_global_id(0) / LANES;
  float sum = 0;
  if (row < rows) {
    for (int i = starts[row] + lane; i < starts[row + 1]; i += LANES)
      sum += values[i] * x[columns[i]];
  }
  parts[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0 && row < rows) {
    for (int other = 1; other < LANES; ++other) sum += parts[item + other];
    y[row] = sum;
  }
}
