#include "backends/apis/opencl/compare.hpp"

#include "protocol/ops/soak.hpp"

namespace vclcheck::opencl {
namespace {

constexpr const char* kComparerSource = R"(
typedef struct { uint differing, word, actual, expected, has_run; } Finding;

void note(__global Finding* finding, uint word, uint actual, uint expected) {
  if (actual == expected || atomic_inc(&finding->differing) != 0) return;
  finding->word = word;
  finding->actual = actual;
  finding->expected = expected;
}

__kernel void compare_and_poison(__global uint4* actual, __global const uint4* expected,
                                 __global Finding* findings, uint index, uint poison) {
  const uint i = get_global_id(0);
  const uint4 found = actual[i];
  const uint4 wanted = expected[i];
  note(findings + index, 4 * i, found.x, wanted.x);
  note(findings + index, 4 * i + 1, found.y, wanted.y);
  note(findings + index, 4 * i + 2, found.z, wanted.z);
  note(findings + index, 4 * i + 3, found.w, wanted.w);
  actual[i] = (uint4)(poison);
  if (i == 0) findings[index].has_run = 1;
})";

Owned<cl_kernel> comparing_kernel(cl_context context, cl_device_id device) {
  const char* text = kComparerSource;
  const Owned<cl_program> program = created("clCreateProgramWithSource", clReleaseProgram,
                                            clCreateProgramWithSource, context, 1U, &text, nullptr);
  check("clBuildProgram", clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr));
  return created("clCreateKernel", clReleaseKernel, clCreateKernel, program.get(),
                 "compare_and_poison");
}

}  // namespace

Comparer::Comparer(cl_context context, cl_device_id device)
    : kernel_(comparing_kernel(context, device)) {}

void Comparer::enqueue(cl_command_queue queue, const BitComparison<cl_mem>& comparison) const {
  cl_uint position = 0;
  for (cl_mem buffer : {comparison.actual, comparison.expected, comparison.findings})
    check("clSetKernelArg", clSetKernelArg(kernel_.get(), position++, sizeof(cl_mem), &buffer));
  for (const cl_uint number : {comparison.index, contract::kSoakPoison})
    check("clSetKernelArg", clSetKernelArg(kernel_.get(), position++, sizeof number, &number));
  const std::size_t items = comparison.words / 4;
  check("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &items,
                                                         nullptr, 0, nullptr, nullptr));
}

}  // namespace vclcheck::opencl
