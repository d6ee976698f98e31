// Inverts a batch of N x N covariance matrices in place, one in each thread.

__global__ void invert(int batch, REAL* matrices) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= batch) return;
  REAL* a = matrices + index * N * N;

  REAL l[N][N];  // The Cholesky factor, and then its inverse.
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j <= i; ++j) {
      REAL sum = a[i * N + j];
      for (int p = 0; p < j; ++p) sum -= l[i][p] * l[j][p];
      l[i][j] = i == j ? sqrt(sum) : sum / l[j][j];
    }
  }
  for (int j = 0; j < N; ++j) {
    l[j][j] = 1 / l[j][j];
    for (int i = j + 1; i < N; ++i) {
      REAL sum = 0;
      for (int p = j; p < i; ++p) sum -= l[i][p] * l[p][j];
      l[i][j] = sum / l[i][i];
    }
  }
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j <= i; ++j) {
      REAL sum = 0;
      for (int p = i; p < N; ++p) sum += l[p][i] * l[p][j];
      a[i * N + j] = a[j * N + i] = sum;
    }
  }
}
