/* Replaces the packed lower triangle of a symmetric matrix by that of its inverse, through
   A = L D L^T. The matrix was positive definite if all pivots are positive. There are no branches
   on values, so that Value may be a SIMD vector of several matrices. */
FUNCTION void invert_packed(Value* m, Value* pivots, int order) {
  const int n = ORDER_OR(order);
  Value scaled[CAPACITY]; /* NOLINT(modernize-avoid-c-arrays): this is also OpenCL C. */

  /* L below the diagonal, 1 / D on it. */
  UNROLL
  for (int j = 0; j < n; ++j) {
    Value pivot = m[PACKED(j, j)];
    UNROLL
    for (int k = 0; k < j; ++k) {
      scaled[k] = m[PACKED(j, k)] * pivots[k];
      pivot -= m[PACKED(j, k)] * scaled[k];
    }
    pivots[j] = pivot;
    m[PACKED(j, j)] = 1 / pivot;
    UNROLL
    for (int i = j + 1; i < n; ++i) {
      Value entry = m[PACKED(i, j)];
      UNROLL
      for (int k = 0; k < j; ++k) entry -= m[PACKED(i, k)] * scaled[k];
      m[PACKED(i, j)] = entry * m[PACKED(j, j)];
    }
  }

  /* W = inverse of L. */
  UNROLL
  for (int j = 0; j < n; ++j) {
    UNROLL
    for (int i = j + 1; i < n; ++i) {
      Value entry = m[PACKED(i, j)];
      UNROLL
      for (int k = j + 1; k < i; ++k) entry += m[PACKED(i, k)] * m[PACKED(k, j)];
      m[PACKED(i, j)] = -entry;
    }
  }

  /* W^T (1 / D) W. Row i needs only the rows from i on. */
  UNROLL
  for (int i = 0; i < n; ++i) {
    UNROLL
    for (int k = i + 1; k < n; ++k) scaled[k] = m[PACKED(k, i)] * m[PACKED(k, k)];
    UNROLL
    for (int j = 0; j <= i; ++j) {
      Value entry = j < i ? m[PACKED(i, i)] * m[PACKED(i, j)] : m[PACKED(i, i)];
      UNROLL
      for (int k = i + 1; k < n; ++k) entry += scaled[k] * m[PACKED(k, j)];
      m[PACKED(i, j)] = entry;
    }
  }
}
