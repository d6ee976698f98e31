#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::gemm_short {

using contract::Gemm;

// The header overloads both for C++, so the exported ones are picked out by their types.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*,
                              cudaDataType, int, const void*, void*, cudaDataType, int,
                              cublasComputeType_t, cublasGemmAlgo_t);
using Stride = long long;
using GemmBatchedEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                     int, const void*, const void*, cudaDataType, int, Stride,
                                     const void*, cudaDataType, int, Stride, const void*, void*,
                                     cudaDataType, int, Stride, int, cublasComputeType_t,
                                     cublasGemmAlgo_t);
constexpr Routine<std::remove_pointer_t<decltype(static_cast<GemmEx*>(cublasGemmEx))>> kGemm{
    "cublasGemmEx"};
constexpr Routine<
    std::remove_pointer_t<decltype(static_cast<GemmBatchedEx*>(cublasGemmStridedBatchedEx))>>
    kGemmBatched{"cublasGemmStridedBatchedEx"};

void run(Job& job, const Gemm& call) {
  const auto [a, b, c, op_a, op_b, k] = GemmArguments(job, call);
  const cudaDataType type = job.type() == ScalarType::F16 ? CUDA_R_16F : CUDA_R_16BF;
  // The scalars have the accumulator's type.
  const Number alpha(ScalarType::F32, call.alpha);
  const Number beta(ScalarType::F32, call.beta);
  if (c.batch == 1) {
    kGemm(op_a, op_b, c.rows, c.cols, k, alpha, a.data, type, a.ld, b.data, type, b.ld, beta,
          c.data, type, c.ld, accumulation_in_f32(), CUBLAS_GEMM_DEFAULT);
  } else {
    kGemmBatched(op_a, op_b, c.rows, c.cols, k, alpha, a.data, type, a.ld, a.stride, b.data, type,
                 b.ld, b.stride, beta, c.data, type, c.ld, c.stride, c.batch, accumulation_in_f32(),
                 CUBLAS_GEMM_DEFAULT);
  }
}

const Implementation kOffer(
    [] {
      return Offering<Gemm>({ScalarType::F16, ScalarType::BF16}, kLayout);
    },
    run);

}  // namespace vclcheck::cublas::ops::gemm_short
