// c = alpha a b + beta c for row-major matrices, through tiles in shared memory.

template <typename Real>
__global__ void product(int m, int n, int k, Real alpha, const Real* a, int lda, const Real* b,
                        int ldb, Real beta, Real* c, int ldc) {
  __shared__ Real a_tile[TILE][TILE];
  __shared__ Real b_tile[TILE][TILE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int col = blockIdx.x * TILE + x;
  const int row = blockIdx.y * TILE + y;

  Real sum = 0;
  for (int start = 0; start < k; start += TILE) {
    a_tile[y][x] = row < m && start + x < k ? a[row * lda + start + x] : 0;
    b_tile[y][x] = start + y < k && col < n ? b[(start + y) * ldb + col] : 0;
    __syncthreads();  // The tiles are full.
    for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // Nobody needs them any more.
  }
  if (row < m && col < n) {
    // With beta = 0, c may hold anything, even NaN.
    const Real old = beta == 0 ? 0 : beta * c[row * ldc + col];
    c[row * ldc + col] = alpha * sum + old;
  }
}
