// c = alpha a b + beta c for row-major matrices, through tiles in local memory.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

__kernel void product(int m, int n, int k, REAL alpha, __global const REAL* a, int lda,
                      __global const REAL* b, int ldb, REAL beta, __global REAL* c, int ldc) {
  __local REAL a_tile[TILE][TILE];
  __local REAL b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int col = get_global_id(0);
  const int row = get_global_id(1);

  REAL sum = 0;
  for (int start = 0; start < k; start += TILE) {
    a_tile[y][x] = row < m && start + x < k ? a[row * lda + start + x] : 0;
    b_tile[y][x] = start + y < k && col < n ? b[(start + y) * ldb + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles are full.
    for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody needs them any more.
  }
  if (row < m && col < n) {
    // With beta = 0, c may hold anything, even NaN.
    const REAL old = beta == 0 ? 0 : beta * c[row * ldc + col];
    c[row * ldc + col] = alpha * sum + old;
  }
}
