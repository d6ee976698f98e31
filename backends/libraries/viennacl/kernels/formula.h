/* The steps of a formula that ViennaCL lacks. Matrices lie row by row, with no padding. */

/* With steps of zero, this repeats a row, a column or one value. */
KERNEL void move_elements(GLOBAL const Value* from, U32 from_first, U32 from_row, U32 from_col,
                          GLOBAL Value* to, U32 to_first, U32 to_row, U32 to_col, U32 rows,
                          U32 cols) {
  for (U32 e = ITEM_INDEX; e < rows * cols; e += ITEM_COUNT) {
    to[to_first + e / cols * to_row + e % cols * to_col] =
        from[from_first + e / cols * from_row + e % cols * from_col];
  }
}

KERNEL void error_functions(GLOBAL const Value* a, U32 count, GLOBAL Value* out) {
  for (U32 e = ITEM_INDEX; e < count; e += ITEM_COUNT) out[e] = erf(a[e]);
}

/* `outcomes` has a bit for each that counts as true: less, equal, greater, and not comparable. */
KERNEL void compare_elements(GLOBAL const Value* a, GLOBAL const Value* b, U32 outcomes, U32 count,
                             GLOBAL Value* out) {
  for (U32 e = ITEM_INDEX; e < count; e += ITEM_COUNT) {
    const U32 outcome = a[e] < b[e] ? 1 : (a[e] == b[e] ? 2 : (a[e] > b[e] ? 4 : 8));
    out[e] = (outcome & outcomes) != 0 ? 1 : 0;
  }
}

KERNEL void choose_elements(GLOBAL const Value* condition, GLOBAL const Value* yes,
                            GLOBAL const Value* no, U32 count, GLOBAL Value* out) {
  for (U32 e = ITEM_INDEX; e < count; e += ITEM_COUNT) out[e] = condition[e] != 0 ? yes[e] : no[e];
}

/* Diagonal 0 is the main one, and 1 lies above it. */
KERNEL void keep_band(GLOBAL const Value* a, U32 rows, U32 cols, int lowest, int highest,
                      GLOBAL Value* out) {
  for (U32 e = ITEM_INDEX; e < rows * cols; e += ITEM_COUNT) {
    const int diagonal = (int)(e % cols) - (int)(e / cols);
    out[e] = diagonal >= lowest && diagonal <= highest ? a[e] : 0;
  }
}

KERNEL void row_maxima(GLOBAL const Value* a, U32 rows, U32 cols, GLOBAL Value* out) {
  for (U32 row = ITEM_INDEX; row < rows; row += ITEM_COUNT) {
    const U32 first = row * cols;
    Value largest = a[first];
    for (U32 e = first + 1; e < first + cols; ++e) largest = a[e] > largest ? a[e] : largest;
    out[row] = largest;
  }
}

/* ViennaCL's LU does not pivot. These two are step k of elimination with partial pivoting. */
KERNEL void choose_pivot(GLOBAL const Value* a, U32 n, U32 k, GLOBAL U32* pivot,
                         GLOBAL Value* multipliers) {
  if (ITEM_INDEX != 0) return;
  U32 best = k;
  for (U32 i = k + 1; i < n; ++i) best = fabs(a[i * n + k]) > fabs(a[best * n + k]) ? i : best;
  for (U32 i = k + 1; i < n; ++i) multipliers[i] = a[(i == best ? k : i) * n + k] / a[best * n + k];
  pivot[0] = best;
}

/* Each work item has whole columns, from `first` on. */
KERNEL void eliminate(GLOBAL Value* a, U32 n, U32 first, U32 cols, U32 k, GLOBAL const U32* pivot,
                      GLOBAL const Value* multipliers) {
  for (U32 j = first + ITEM_INDEX; j < cols; j += ITEM_COUNT) {
    const Value top = a[pivot[0] * cols + j];
    a[pivot[0] * cols + j] = a[k * cols + j];
    a[k * cols + j] = top;
    for (U32 i = k + 1; i < n; ++i) a[i * cols + j] -= multipliers[i] * top;
  }
}
