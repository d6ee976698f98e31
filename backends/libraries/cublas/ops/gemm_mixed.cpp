#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

// Scaled products of 8-bit and mixed types, by cuBLASLt. It declines the layouts and alignments
// that the card lacks.
namespace vclcheck::cublas::ops::gemm_mixed {

using contract::MixedGemm;

/// For the functions that take no handle.
#define VCLCHECK_LT(name, ...)                                                           \
  check(reinterpret_cast<decltype(&(name))>(Runtime<cublasLtHandle_t>::function(#name))( \
            __VA_ARGS__),                                                                \
        #name)

cudaDataType native_type(ScalarType type) {
  using T = ScalarType;
  static const std::map<T, cudaDataType> types{{T::F32, CUDA_R_32F},      {T::F16, CUDA_R_16F},
                                               {T::BF16, CUDA_R_16BF},    {T::E4M3, CUDA_R_8F_E4M3},
                                               {T::E5M2, CUDA_R_8F_E5M2}, {T::I8, CUDA_R_8I},
                                               {T::I32, CUDA_R_32I}};
  return types.at(type);
}

/// The descriptors lie in this object, so there is nothing to destroy.
struct Layout {
  explicit Layout(const Matrix& matrix) {
    VCLCHECK_LT(cublasLtMatrixLayoutInit_internal, &opaque, sizeof opaque, native_type(matrix.type),
                matrix.rows, matrix.cols, matrix.ld);
    set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<std::int32_t>(matrix.batch));
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrix.stride);
  }
  template <typename T>
  void set(cublasLtMatrixLayoutAttribute_t attribute, const T& value) {
    VCLCHECK_LT(cublasLtMatrixLayoutSetAttribute, &opaque, attribute, &value, sizeof value);
  }

  cublasLtMatrixLayoutOpaque_t opaque{};
};

struct Product {
  Product(cublasComputeType_t accumulation, ScalarType scalars) {
    VCLCHECK_LT(cublasLtMatmulDescInit_internal, &opaque, sizeof opaque, accumulation,
                native_type(scalars));
  }
  template <typename T>
  void set(cublasLtMatmulDescAttributes_t attribute, const T& value) {
    VCLCHECK_LT(cublasLtMatmulDescSetAttribute, &opaque, attribute, &value, sizeof value);
  }

  cublasLtMatmulDescOpaque_t opaque{};
};

/// Partial sums must not be rounded to the result's type, against the declared accumulator.
cublasLtMatmulAlgo_t algorithm_for(Product& product, Layout& a, Layout& b, Layout& c,
                                   std::uint64_t workspace) {
  cublasLtMatmulPreferenceOpaque_t wishes{};
  VCLCHECK_LT(cublasLtMatmulPreferenceInit_internal, &wishes, sizeof wishes);
  const std::uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
  VCLCHECK_LT(cublasLtMatmulPreferenceSetAttribute, &wishes,
              CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &reductions, sizeof reductions);
  VCLCHECK_LT(cublasLtMatmulPreferenceSetAttribute, &wishes,
              CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace, sizeof workspace);
  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  VCLCHECK_ROUTINE(cublasLtMatmulAlgoGetHeuristic)
  (&product.opaque, &a.opaque, &b.opaque, &c.opaque, &c.opaque, &wishes, 1, &best, &found);
  if (found == 0) throw Unsupported("cuBLASLt has no product with these types, sizes and layouts");
  return best.algo;
}

void run(Job& job, const MixedGemm& call) {
  const auto [a, b, c, op_a, op_b, k] = GemmArguments(job, call);
  constexpr std::uintptr_t kAlignment = 256;
  const auto is_aligned = [](const Matrix& m) {
    return reinterpret_cast<std::uintptr_t>(m.data) % kAlignment == 0;
  };
  if (k == 0 || c.empty() || !is_aligned(a) || !is_aligned(b) || !is_aligned(c))
    throw Unsupported("cuBLASLt is given only whole matrices that are not empty");
  const ScalarType scalars = is_integer(c.type) ? ScalarType::I32 : ScalarType::F32;
  Product product(is_integer(a.type) ? CUBLAS_COMPUTE_32I : accumulation_in_f32(), scalars);
  product.set(CUBLASLT_MATMUL_DESC_TRANSA, native(op_a));
  product.set(CUBLASLT_MATMUL_DESC_TRANSB, native(op_b));

  // The scales lie on the card. Only 8-bit floats take them.
  const std::array<std::unique_ptr<Memory>, 2> scales{job.device().allocate(sizeof(float), false),
                                                      job.device().allocate(sizeof(float), false)};
  Scalar alpha = call.alpha * call.scale_a * call.scale_b;
  if (is_fp8(a.type)) {
    alpha = call.alpha;
    for (std::size_t i = 0; i < scales.size(); ++i) {
      const auto scale =
          static_cast<float>(((i == 0) != c.transposed ? call.scale_a : call.scale_b).real());
      scales.at(i)->write(0, sizeof scale, &scale);
      product.set(
          i == 0 ? CUBLASLT_MATMUL_DESC_A_SCALE_POINTER : CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
          address_of(*scales.at(i)));
    }
  }
  Layout of_a(a);
  Layout of_b(b);
  Layout of_c(c);
  constexpr std::size_t kWorkspace = std::size_t{4} << 20U;
  const std::unique_ptr<Memory> workspace = job.device().allocate(kWorkspace, false);
  const cublasLtMatmulAlgo_t algorithm = algorithm_for(product, of_a, of_b, of_c, kWorkspace);
  job.timed([&, left = a.data, right = b.data, result = c.data] {
    VCLCHECK_ROUTINE(cublasLtMatmul)
    (&product.opaque, Number(scalars, alpha), left, &of_a.opaque, right, &of_b.opaque,
     Number(scalars, call.beta), result, &of_c.opaque, result, &of_c.opaque, &algorithm,
     address_of(*workspace), kWorkspace, cudaStream_t{});
  });
}

Offering<MixedGemm> offering() {
  using T = ScalarType;
  return Offering<MixedGemm>({T::F32, T::F16, T::BF16, T::E4M3, T::E5M2, T::I8}, kLayout)
      .only(&MixedGemm::type_a, "f16", "bf16", "e4m3", "e5m2", "i8")
      .only(&MixedGemm::type_b, "f16", "bf16", "e4m3", "e5m2", "i8")
      .only(&MixedGemm::type_result, "f32", "f16", "bf16", "e4m3", "e5m2", "i32");
}

const Implementation kOffer(offering, run);

}  // namespace vclcheck::cublas::ops::gemm_mixed
