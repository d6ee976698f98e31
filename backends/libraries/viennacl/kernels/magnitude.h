/* The magnitudes of interleaved complex numbers, which the caller has scaled so that the largest
   square neither overflows nor underflows. */
KERNEL void complex_magnitudes(GLOBAL const Value* parts, U32 count, GLOBAL Value* magnitudes) {
  for (U32 e = ITEM_INDEX; e < count; e += ITEM_COUNT) {
    const Value re = parts[(size_t)e * 2];
    const Value im = parts[(size_t)e * 2 + 1];
    magnitudes[e] = sqrt(re * re + im * im);
  }
}
