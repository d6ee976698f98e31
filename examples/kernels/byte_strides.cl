// An RMS norm of halves, which finds its rows by offsets and strides in bytes.
#define GROUP 32

__kernel void byte_strides(__global const char* src, ulong src_offset, ulong src_stride,
                           __global const half* weight, __global char* dst, ulong dst_offset,
                           ulong dst_stride, int n, float epsilon) {
  __local float parts[GROUP];
  const int item = get_local_id(0);
  __global const half* x = (__global const half*)(src + src_offset + get_group_id(0) * src_stride);
  __global half* y = (__global half*)(dst + dst_offset + get_group_id(0) * dst_stride);

  float squares = 0;
  for (int j = item; j < n; j += GROUP) squares += vload_half(j, x) * vload_half(j, x);
  parts[item] = squares;
  barrier(CLK_LOCAL_MEM_FENCE);

  float total = 0;
  for (int i = 0; i < GROUP; ++i) total += parts[i];
  const float scale = rsqrt(total / n + epsilon);
  for (int j = item; j < n; j += GROUP)
    vstore_half(vload_half(j, x) * scale * vload_half(j, weight), j, y);
}
