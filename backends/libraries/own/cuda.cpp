// A user's CUDA kernels.

#include "backends/apis/cuda/devices.hpp"
#include "backends/apis/cuda/heap.hpp"
#include "backends/libraries/own/nvrtc.hpp"
#include "backends/libraries/own/offer.hpp"

namespace vclcheck::own {
namespace {

using Kind = KernelValue::Kind;

int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  cuda::check(cudaGetDevice(&device));
  cuda::check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

struct Loaded {
  Compiled code;
  cudaKernel_t kernel = nullptr;
};

const Loaded& loaded(const KernelRun& run, const std::string& entry) {
  static std::map<std::pair<std::string, std::string>, Loaded> kernels;
  const std::pair key(build_key(run), entry);
  if (const auto found = kernels.find(key); found != kernels.end()) return found->second;
  Loaded next{compiled(run, entry,
                       10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                           attribute(cudaDevAttrComputeCapabilityMinor))};
  cudaLibrary_t library = nullptr;
  cuda::check(cudaLibraryLoadData(&library, next.code.cubin.data(), nullptr, nullptr, 0, nullptr,
                                  nullptr, 0));
  cuda::check(cudaLibraryGetKernel(&next.kernel, library, next.code.symbol.c_str()));
  for (std::size_t i = 0, offset = 0; i < next.code.parameters.size(); ++i)
    cuda::check(cudaFuncGetParamInfo(next.kernel, i, &offset, &next.code.parameters[i].size));
  return kernels[key] = std::move(next);
}

/// The grid and the block.
std::pair<dim3, dim3> shape_of(const KernelLaunch& launch) {
  constexpr std::array kGridLimits{cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY,
                                   cudaDevAttrMaxGridDimZ};
  constexpr std::array kBlockLimits{cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY,
                                    cudaDevAttrMaxBlockDimZ};
  std::array<unsigned, 3> grid{1, 1, 1};
  std::array<unsigned, 3> block{1, 1, 1};
  for (std::size_t i = 0; i < launch.global.size(); ++i) {
    const std::uint64_t blocks = launch.global[i] / launch.local.at(i);
    require_at_most(launch.local[i], attribute(kBlockLimits.at(i)), "threads in one dimension");
    require_at_most(blocks, attribute(kGridLimits.at(i)), "blocks in one dimension");
    grid.at(i) = static_cast<unsigned>(blocks);
    block.at(i) = static_cast<unsigned>(launch.local[i]);
  }
  return {{grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}};
}

void prepare_limits(const KernelLaunch& launch, const void* kernel, std::size_t shared_bytes) {
  cudaFuncAttributes function{};
  cuda::check(cudaFuncGetAttributes(&function, kernel));
  require_at_most(group_items(launch), function.maxThreadsPerBlock, "threads in a block");
  require_at_most(function.sharedSizeBytes + shared_bytes,
                  attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), "bytes of shared memory");
  // An earlier launch of the same kernel may need more.
  if (static_cast<int>(shared_bytes) <= function.maxDynamicSharedSizeBytes) return;
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(shared_bytes)));
}

class ReadyLaunch {
 public:
  ReadyLaunch(const KernelRun& run, const KernelLaunch& given, const KernelBuffers& buffers)
      : own_(loaded(run, given.entry)) {
    KernelLaunch launch{given.entry, {}, given.global, given.local};
    for (const KernelArgument& argument : given.arguments) {
      shared_bytes_ += argument.local_bytes;
      if (argument.kind != Kind::Local) launch.arguments.push_back(argument);
    }
    const AddressOf address_of = [&](const std::string& role) {
      return cuda::address_of(buffers[role]);
    };
    bytes_ = argument_bytes(launch, own_.code.parameters, address_of);
    for (std::size_t i = 0; i < bytes_.size(); ++i) {
      if (!bytes_[i].empty()) continue;
      const KernelArgument& pointer = launch.arguments[i];
      const void* address = pointer.kind == Kind::Null ? nullptr : address_of(pointer.role);
      bytes_[i].resize(sizeof address);
      std::memcpy(bytes_[i].data(), &address, sizeof address);
    }
    shape_ = shape_of(launch);
    prepare_limits(launch, own_.kernel, shared_bytes_);
  }

  void start() {
    std::vector<void*> values;
    values.reserve(bytes_.size());
    for (Bytes& bytes : bytes_) values.push_back(bytes.data());
    cuda::check(cudaLaunchKernel(static_cast<const void*>(own_.kernel), shape_.first, shape_.second,
                                 values.data(), shared_bytes_, nullptr));
  }

 private:
  const Loaded& own_;
  std::vector<Bytes> bytes_;
  std::pair<dim3, dim3> shape_;
  std::size_t shared_bytes_ = 0;
};

void run_own(Job& job, const contract::OwnCode& /*call*/) {
  if (job.request().program) return run_program(job);
  const KernelRun& run = job.request().kernel.value();
  const KernelBuffers buffers(job);
  std::vector<ReadyLaunch> launches;
  launches.reserve(run.launches.size());
  for (const KernelLaunch& launch : run.launches) launches.emplace_back(run, launch, buffers);
  job.timed([&] {
    for (ReadyLaunch& launch : launches) launch.start();
  });
  buffers.hand_back();
}

const Implementation kOffer(whatever_is_sent, run_own);

}  // namespace
}  // namespace vclcheck::own

namespace vclcheck::adapter {

Library load(const std::vector<std::string>& settings) {
  own::nvrtc();
  return own::load_own(settings);
}

Inventory discover() {
  return cuda::discover();
}

std::unique_ptr<Device> open(const std::string& id) {
  return cuda::open_with_heap(id);
}

std::optional<std::string> limit_behind(const std::exception& /*error*/, ScalarType /*type*/) {
  return std::nullopt;
}

}  // namespace vclcheck::adapter
