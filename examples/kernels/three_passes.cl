// A softmax with one work-group for each row, which reduces in the local memory that it is given.
float reduced(float own, __local float* parts, bool takes_maximum) {
  const int item = get_local_id(0);
  parts[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    if (item < reach) {
      const float other = parts[item + reach];
      parts[item] = takes_maximum ? fmax(parts[item], other) : parts[item] + other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float all = parts[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

__kernel void three_passes(__global const float* x, __global float* y, int n,
                           __local float* parts) {
  const int item = get_local_id(0), step = get_local_size(0);
  x += get_group_id(0) * n;
  y += get_group_id(0) * n;

  float top = -INFINITY;
  for (int j = item; j < n; j += step) top = fmax(top, x[j]);
  top = reduced(top, parts, true);

  float sum = 0;
  for (int j = item; j < n; j += step) sum += exp(x[j] - top);
  sum = reduced(sum, parts, false);

  for (int j = item; j < n; j += step) y[j] = exp(x[j] - top) / sum;
}
