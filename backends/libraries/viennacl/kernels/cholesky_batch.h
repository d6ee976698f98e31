/* Moves a batch through invert_packed, with one matrix per work item. */

/* Inverts the matrix whose entry (i, j) is ENTRY(i, j), and sets flag if it is not definite. A
   macro, because OpenCL C has no pointer that serves both global and local memory. */
#define INVERT_IN_PLACE(flag)                                              \
  {                                                                        \
    Value m[PACKED(CAPACITY, 0)];                                          \
    Value pivots[CAPACITY];                                                \
    UNROLL                                                                 \
    for (int i = 0; i < n; ++i) {                                          \
      UNROLL                                                               \
      for (int j = 0; j <= i; ++j) m[PACKED(i, j)] = ENTRY(i, j);          \
    }                                                                      \
    CALL(invert_packed)(m, pivots, n);                                     \
    U32 failed = 0;                                                        \
    UNROLL                                                                 \
    for (int i = 0; i < n; ++i) {                                          \
      if (!(pivots[i] > 0)) failed = 1;                                    \
      UNROLL                                                               \
      for (int j = 0; j < n; ++j) ENTRY(i, j) = m[PACKED_SYMMETRIC(i, j)]; \
    }                                                                      \
    (flag) = failed;                                                       \
  }

/* Works straight on global memory, which struct-of-arrays storage makes coalesced. */
KERNEL void invert_strided(GLOBAL Value* data, GLOBAL U32* indefinite, U32 batch, U32 matrix_step,
                           U32 entry_step, int order) {
  const int n = ORDER_OR(order);
  const U32 b = ITEM_INDEX;
  if (b >= batch) return;
#define ENTRY(i, j) data[b * matrix_step + (U32)((i)*n + (j)) * entry_step]
  INVERT_IN_PLACE(indefinite[b])
#undef ENTRY
}

/* Array-of-structs storage, for Order > 0: a group moves its matrices as one coalesced block
   through local memory. */
#define TILE_SLOT(e) ((e) / TILE_ENTRIES * TILE_PITCH + (e) % TILE_ENTRIES)

KERNEL void invert_tiled(GLOBAL Value* data, GLOBAL U32* indefinite, U32 batch) {
  GROUP_SHARED Value tile[GROUP_SIZE * TILE_PITCH];
  const int n = Order > 0 ? Order : 1;
  const U32 first = GROUP_INDEX * GROUP_SIZE;
  const U32 mine = INDEX_IN_GROUP;
  const U32 matrices = batch - first < GROUP_SIZE ? batch - first : GROUP_SIZE;
  const U32 entries = matrices * TILE_ENTRIES;
  GLOBAL Value* block = data + first * TILE_ENTRIES;

  /* Loads are clamped and not branched over, so that many are in flight at once. */
  UNROLL
  for (U32 step = 0; step < TILE_ENTRIES; ++step) {
    const U32 e = step * GROUP_SIZE + mine;
    tile[TILE_SLOT(e)] = block[e < entries ? e : 0];
  }
  GROUP_BARRIER();
#define ENTRY(i, j) tile[mine * TILE_PITCH + (U32)((i)*n + (j))]
  if (mine < matrices) INVERT_IN_PLACE(indefinite[first + mine])
#undef ENTRY
  GROUP_BARRIER();
  for (U32 e = mine; e < entries; e += GROUP_SIZE) block[e] = tile[TILE_SLOT(e)];
}
