#include "backends/apis/opencl/context.hpp"

#include <algorithm>

#include "backends/apis/opencl/query.hpp"

namespace vclcheck::opencl {
namespace {

class BufferMemory final : public Memory {
 public:
  // OpenCL has no empty buffer.
  BufferMemory(const Context& owner, std::size_t bytes)
      : queue_(owner.queue()),
        buffer_(created("clCreateBuffer", clReleaseMemObject, clCreateBuffer, owner.context(),
                        cl_mem_flags{CL_MEM_READ_WRITE}, std::max<std::size_t>(bytes, 1),
                        nullptr)) {}

  [[nodiscard]] cl_mem buffer() const { return buffer_.get(); }

  void write(std::size_t offset, std::size_t size, const void* data) override {
    check("clEnqueueWriteBuffer",
          clEnqueueWriteBuffer(queue_, buffer(), CL_TRUE, offset, size, data, 0, nullptr, nullptr));
  }
  void read(std::size_t offset, std::size_t size, void* data) const override {
    check("clEnqueueReadBuffer",
          clEnqueueReadBuffer(queue_, buffer(), CL_TRUE, offset, size, data, 0, nullptr, nullptr));
  }
  void copy(std::size_t offset, std::size_t size, const Memory& source,
            std::size_t source_offset) override {
    check("clEnqueueCopyBuffer",
          clEnqueueCopyBuffer(queue_, buffer_of(source), buffer(), source_offset, offset, size, 0,
                              nullptr, nullptr));
  }

 private:
  cl_command_queue queue_;
  Owned<cl_mem> buffer_;
};

}  // namespace

Context::Context(const Selected& selected)
    : Device(selected.info),
      device_(selected.handle),
      context_(created("clCreateContext", clReleaseContext, clCreateContext, nullptr, 1U, &device_,
                       nullptr, nullptr)),
      queue_(created("clCreateCommandQueue", clReleaseCommandQueue, clCreateCommandQueue, context(),
                     device_, cl_command_queue_properties{})) {}

std::unique_ptr<Memory> Context::allocate(std::size_t bytes, bool /*fenced*/) {
  return std::make_unique<BufferMemory>(*this, bytes);
}

void Context::synchronize() {
  check("clFinish", clFinish(queue()));
}

void Context::compare(const BitComparison<Memory&>& comparison) {
  if (!comparer_) comparer_.emplace(context(), device_);
  comparer_->enqueue(queue(), comparison.with_handles(buffer_of));
}

cl_mem buffer_of(const Memory& memory) {
  return dynamic_cast<const BufferMemory&>(memory).buffer();
}

}  // namespace vclcheck::opencl
