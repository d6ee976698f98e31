#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace vclcheck {

template <typename Status>
void check(Status status) {
  if (status != Status{})
    throw std::runtime_error("CUDA or cuBLAS gave status " + std::to_string(status));
}

template <typename T>
std::shared_ptr<T> uploaded(const std::vector<T>& values) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  std::shared_ptr<T> owner(static_cast<T*>(memory), cudaFree);
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return owner;
}

inline std::shared_ptr<cublasContext> cublas_handle() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  return {handle, cublasDestroy};
}

}  // namespace vclcheck
