/* Inverts matrices of order n <= Order, with one column per work item, in registers. Step k
   eliminates with pivot k, and at once adds its share to the inverse of L and to the product of
   the inverted factors. That is the symmetric sweep, and leaves minus the inverse.

   Each step shifts the column up by one register. So register 0 always holds row k, no register is
   indexed at run time, and one kernel serves many orders. Registers beyond n hold garbage. */
KERNEL void invert_by_columns(GLOBAL Value* data, GLOBAL U32* indefinite, U32 batch,
                              U32 matrix_step, U32 entry_step, U32 n) {
  /* Two sets of pivot rows take turns, which saves a barrier in each step. */
  GROUP_SHARED Value pivot_rows[2 * MOST_MEMBERS * ROW_PITCH];
  GROUP_SHARED Value lower[GROUP_SIZE * (Order + 1) / 2];
  /* Neighbouring items take neighbouring addresses, in either storage. */
  const U32 members = GROUP_SIZE / n;
  const U32 member = entry_step == 1 ? INDEX_IN_GROUP / n : INDEX_IN_GROUP % members;
  const U32 column = entry_step == 1 ? INDEX_IN_GROUP % n : INDEX_IN_GROUP / members;
  const U32 b = GROUP_INDEX * members + member;
  const int works = INDEX_IN_GROUP < members * n && b < batch;
#define ENTRY(i) data[b * matrix_step + ((i)*n + column) * entry_step]

  Value m[Order];
  UNROLL
  for (U32 i = 0; i < Order; ++i) m[i] = works && i < n ? ENTRY(i) : 0;

  U32 failed = 0;
  for (U32 k = 0; k < n; ++k) {
    const U32 row = (k % 2 * MOST_MEMBERS + (works ? member : 0)) * ROW_PITCH;
    if (works) pivot_rows[row + (column + Order - k) % Order] = m[0];
    GROUP_BARRIER();
    const Value pivot = pivot_rows[row];
    if (!(pivot > 0)) failed = 1;
    const Value factor = (column == k ? -1 : m[0]) / pivot;
    UNROLL
    for (U32 i = 1; i < Order; ++i)
      m[i - 1] = (column == k ? 0 : m[i]) - pivot_rows[row + i] * factor;
    m[Order - 1] = factor;
  }

  /* The halves differ by rounding, so both are written from the lower one. */
  const U32 triangle = member * PACKED(n, 0);
  UNROLL
  for (U32 i = 0; i < Order; ++i) {
    if (works && i + n >= Order + column) lower[triangle + PACKED(i + n - Order, column)] = -m[i];
  }
  GROUP_BARRIER();
  for (U32 i = 0; works && i < n; ++i) ENTRY(i) = lower[triangle + PACKED_SYMMETRIC(i, column)];
  if (works && column == 0) indefinite[b] = failed;
#undef ENTRY
}
