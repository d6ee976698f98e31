/* Integers are compared in float, which every device has. Unsigned is at least as wide as they. */
FUNCTION int integers_are_close(Value high, Value low, float epsilon) {
  const Unsigned above = high > 0 ? (Unsigned)high : 0;
  const Unsigned below = low > 0 ? 0 : 0 - (Unsigned)low;
  const Unsigned gap = (Unsigned)high - (Unsigned)low;
  return (float)gap <= epsilon * (float)(above > below ? above : below) ? 1 : 0;
}

FUNCTION int reals_are_close(Value high, Value low, Value epsilon) {
  /* isfinite takes no integers, and Rusticl folds x * 0 to 0. NaN fails the last comparison. */
  if ((high != 0 && high / 2 == high) || (low != 0 && low / 2 == low)) return 0;
  return high - low <= epsilon * (high > 0 - low ? high : 0 - low) ? 1 : 0;
}

/* Each work item counts the differing elements among its share; OpenCL C 1.0 has no indivisible
   addition. Element (i, j) of a is a[a_first + i * a_row + j * a_col]. */
KERNEL void count_differences(GLOBAL const Value* a, U32 a_first, U32 a_row, U32 a_col,
                              GLOBAL const Value* b, U32 b_first, U32 b_row, U32 b_col, U32 rows,
                              U32 cols, U32 relative, Value epsilon, float integer_epsilon,
                              GLOBAL U32* counts) {
  U32 differing = 0;
  for (U32 e = ITEM_INDEX; e < rows * cols; e += ITEM_COUNT) {
    const Value x = a[a_first + e / cols * a_row + e % cols * a_col];
    const Value y = b[b_first + e / cols * b_row + e % cols * b_col];
    const Value high = x > y ? x : y;
    const Value low = x > y ? y : x;
    int same = x == y ? 1 : 0;
    if (same == 0 && relative != 0) {
      same = (Value)1 / (Value)2 == (Value)0 ? CALL(integers_are_close)(high, low, integer_epsilon)
                                             : CALL(reals_are_close)(high, low, epsilon);
    }
    if (same == 0) ++differing;
  }
  counts[ITEM_INDEX] = differing;
}
