#pragma once

#include "backends/apis/opencl/owned.hpp"
#include "backends/worker/device.hpp"

namespace vclcheck::opencl {

/// The kernel that compares bits, built for one device. It needs the atomics of OpenCL 1.1.
class Comparer {
 public:
  Comparer(cl_context context, cl_device_id device);

  void enqueue(cl_command_queue queue, const BitComparison<cl_mem>& comparison) const;

 private:
  Owned<cl_kernel> kernel_;
};

}  // namespace vclcheck::opencl
