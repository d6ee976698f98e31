// A user's CUDA kernels.

#include "backends/apis/cuda/devices.hpp"
#include "backends/apis/cuda/heap.hpp"
#include "backends/libraries/own/nvrtc.hpp"

namespace vclcheck::own {
namespace {

using Kind = KernelArgument::Kind;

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

const Loaded& loaded(const KernelLaunch& launch) {
  static std::map<std::tuple<std::string, std::string, std::string>, Loaded> kernels;
  const std::tuple key(launch.source_name, launch.entry, launch.options);
  if (const auto found = kernels.find(key); found != kernels.end()) return found->second;
  Loaded next{compiled(launch, 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                                   attribute(cudaDevAttrComputeCapabilityMinor))};
  cudaLibrary_t library = nullptr;
  cuda::check(cudaLibraryLoadData(&library, next.code.cubin.data(), nullptr, nullptr, 0, nullptr,
                                  nullptr, 0));
  cuda::check(cudaLibraryGetKernel(&next.kernel, library, next.code.symbol.c_str()));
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
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(shared_bytes)));
}

void run(Job& job, const contract::OwnCode& /*call*/) {
  const KernelLaunch& launch = job.request().kernel.value();
  const Loaded& own = loaded(launch);
  std::vector<KernelArgument> arguments;
  std::size_t shared_bytes = 0;
  for (const KernelArgument& argument : launch.arguments) {
    shared_bytes += argument.local_bytes;
    if (argument.kind != Kind::Local) arguments.push_back(argument);
  }
  check_arguments(launch, arguments, own.code.parameters);
  std::vector<void*> values;
  for (KernelArgument& argument : arguments) {
    if (argument.kind == Kind::Buffer) {
      const std::byte* const address = cuda::address_of(job.memory(argument.role));
      argument.value.resize(sizeof address);
      std::memcpy(argument.value.data(), &address, sizeof address);
    }
    // The runtime reads as much as the kernel declares, whatever type that is.
    argument.value.resize(4096);
    values.push_back(argument.value.data());
  }
  const std::pair<dim3, dim3> shape = shape_of(launch);
  prepare_limits(launch, own.kernel, shared_bytes);
  job.timed([&] {
    cuda::check(cudaLaunchKernel(static_cast<const void*>(own.kernel), shape.first, shape.second,
                                 values.data(), shared_bytes, nullptr));
  });
}

const Implementation kOffer(whatever_is_sent, run);

}  // namespace
}  // namespace vclcheck::own

namespace vclcheck::adapter {

Library load(const std::vector<std::string>& /*settings*/) {
  own::nvrtc();
  return {contract::OwnCode::kName};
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
