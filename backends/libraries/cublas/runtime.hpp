#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <string>

/// cuBLAS and cuSOLVER as loaded at run time, with handles on the current card.
namespace vclcheck::cublas {

/// Takes the name of a math mode, and returns the libraries' versions. Throws adapter::Missing
/// without cuBLAS, or std::invalid_argument.
std::string load_libraries(const std::string& math_mode);

/// Why cuSOLVER cannot be used; empty if it can.
const std::string& without_cusolver();

/// For sums of f16 and bf16 products, under the chosen math mode.
cublasComputeType_t accumulation_in_f32();

/// All that differs between the two, by the type of their handles.
template <typename Handle>
struct Runtime {
  /// The calling thread's own.
  static Handle handle();
  /// Throws Unsupported if this release has no such function.
  static void* function(const char* name);
};
template <>
cublasHandle_t Runtime<cublasHandle_t>::handle();
template <>
void* Runtime<cublasHandle_t>::function(const char* name);
template <>
cusolverDnHandle_t Runtime<cusolverDnHandle_t>::handle();
template <>
void* Runtime<cusolverDnHandle_t>::function(const char* name);

template <>
cublasLtHandle_t Runtime<cublasLtHandle_t>::handle();
template <>
void* Runtime<cublasLtHandle_t>::function(const char* name);

/// Throw unless `status` is success.
void check(cublasStatus_t status, const char* function);
void check(cusolverStatus_t status, const char* function);

}  // namespace vclcheck::cublas
