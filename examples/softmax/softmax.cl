// An online softmax in float: one work-group for each row, and one pass for its maximum and its
// sum.

#if defined(STORED_AS_half)
#define LOAD(i, from) vload_half(i, from)
#define STORE(value, i, to) vstore_half(value, i, to)
#elif defined(STORED_AS_ushort)  // bf16 is the upper half of a float.
#define LOAD(i, from) as_float((uint)from[i] << 16)
#define STORE(value, i, to) to[i] = isnan(value) ? 0x7FC0 : (as_uint(value) + 0x8000) >> 16
#else
#define LOAD(i, from) from[i]
#define STORE(value, i, to) to[i] = value
#endif

// A maximum, and the sum of the exponentials below it.
float2 merged(float2 a, float2 b) {
  const float top = fmax(a.x, b.x);
  // fmax drops a NaN, so the sum must keep it.
  if (top == -INFINITY) return (float2)(top, isnan(b.x + b.y) ? NAN : a.y);
  return (float2)(top, a.y * exp2((a.x - top) * M_LOG2E_F) + b.y * exp2((b.x - top) * M_LOG2E_F));
}

__kernel void softmax(int n, __global const STORED* x, int x_ld, __global STORED* y, int y_ld) {
  __local float2 parts[GROUP];
  const int item = get_local_id(0);
  x += get_group_id(0) * x_ld;
  y += get_group_id(0) * y_ld;
  float2 own = (float2)(-INFINITY, 0);
  for (int j = item; j < n; j += GROUP) own = merged(own, (float2)(LOAD(j, x), 1));
  parts[item] = own;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach) parts[item] = merged(parts[item], parts[item + reach]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const float top = parts[0].x;
  const float share = 1 / parts[0].y;
  for (int j = item; j < n; j += GROUP) STORE(exp2((LOAD(j, x) - top) * M_LOG2E_F) * share, j, y);
}
