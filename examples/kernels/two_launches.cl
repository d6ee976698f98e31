// An inner product in two launches: each work-group leaves a partial sum, and one group adds those.
#define GROUP 64

float group_sum(float own, __local float* parts) {
  const int item = get_local_id(0);
  parts[item] = own;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach) parts[item] += parts[item + reach];
  }
  return parts[item];
}

__kernel void parts(ulong n, __global const float* x, __global const float* y,
                    __global float* partial) {
  __local float room[GROUP];
  const ulong i = get_global_id(0);
  const float sum = group_sum(i < n ? x[i] * y[i] : 0, room);
  if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}

__kernel void total(uint count, __global const float* partial, __global float* result) {
  __local float room[GROUP];
  float own = 0;
  for (uint i = get_local_id(0); i < count; i += GROUP) own += partial[i];
  const float sum = group_sum(own, room);
  if (get_local_id(0) == 0) *result = sum;
}
