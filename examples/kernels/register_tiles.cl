// A product in which each work-item keeps 4x4 sums in registers. It takes only whole tiles.
#define TILE 32
#define DEPTH 8
#define EACH 4
#define ITEMS (TILE / EACH)

__kernel void register_tiles(const int m, const int n, const int k, __global const float* a,
                             __global const float* b, __global float* c) {
  __local float a_tile[DEPTH][TILE];
  __local float b_tile[DEPTH][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const long col = get_group_id(0) * TILE, row = get_group_id(1) * TILE;
  float sums[EACH][EACH] = {{0}};

  for (int start = 0; start < k; start += DEPTH) {
    for (int i = 0; i < EACH; ++i) {
      a_tile[x][y + i * ITEMS] = a[(row + y + i * ITEMS) * k + start + x];
      b_tile[y][x + i * ITEMS] = b[(long)(start + y) * n + col + x + i * ITEMS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0; d < DEPTH; ++d) {
      for (int i = 0; i < EACH; ++i) {
        const float left = a_tile[d][y + i * ITEMS];
        for (int j = 0; j < EACH; ++j) sums[i][j] += left * b_tile[d][x + j * ITEMS];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = 0; i < EACH; ++i) {
    for (int j = 0; j < EACH; ++j) c[(row + y + i * ITEMS) * n + col + x + j * ITEMS] = sums[i][j];
  }
}
