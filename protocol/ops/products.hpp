#pragma once

#include "protocol/ops/common.hpp"

/// Dense products. With beta = 0, the old values of `result` must not matter.
namespace vclcheck::contract {

struct ScaledProduct {
  Scalar alpha = 1;
  Scalar beta = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("alpha", alpha);
    visit("beta", beta);
  }
};

/// result = alpha op(a) op(second()) + beta result, for each matrix of the batch. The three may
/// differ in layout.
struct Gemm : ScaledProduct {
  static constexpr const char* kName = "gemm";
  Transposition op_a;
  Transposition op_b;
  bool same_buffer = false;  ///< a stands for b too.
  std::size_t batch = 1;
  std::size_t m = 0;  ///< op(a) is m x k, and `result` m x n.
  std::size_t n = 0;
  std::size_t k = 0;

  [[nodiscard]] Role second() const { return same_buffer ? kA : kB; }
  template <typename Visit>
  void fields(Visit&& visit) {
    ScaledProduct::fields(visit);
    op_a.fields("a", visit);
    op_b.fields("b", visit);
    visit("same_buffer", same_buffer);
    visit("batch", batch);
    visit("m", m);
    visit("n", n);
    visit("k", k);
  }
};

/// Likewise with 8-bit or differing types, and with each factor multiplied by its scale. The
/// scalars are f32, or i32 for an integer result.
struct MixedGemm : Gemm {
  static constexpr const char* kName = "mixed gemm";
  Scalar scale_a = 1;
  Scalar scale_b = 1;
  std::string type_a;
  std::string type_b;
  std::string type_result;

  template <typename Visit>
  void fields(Visit&& visit) {
    Gemm::fields(visit);
    visit("scale_a", scale_a);
    visit("scale_b", scale_b);
    visit(type_key(kA.name), type_a);
    visit(type_key(kB.name), type_b);
    visit(type_key(kResult.name), type_result);
  }
};

/// result = alpha op(a) x + beta result.
struct Gemv : ScaledProduct {
  static constexpr const char* kName = "gemv";
  Transposition op_a;

  template <typename Visit>
  void fields(Visit&& visit) {
    ScaledProduct::fields(visit);
    op_a.fields("a", visit);
  }
};

/// result = alpha x y^T, or alpha x y^H; with `update` it is added to `result`.
struct Outer {
  static constexpr const char* kName = "outer";
  Scalar alpha = 1;
  bool conjugated = false;
  bool update = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("alpha", alpha);
    visit("conj_y", conjugated);
    visit(given("a"), update);
  }
};

/// result = alpha S b + beta result, or alpha b S + beta result on the right, or alpha S x + beta
/// result. Only `half` of a is read for S. The matrices have one layout.
struct SymmetricProduct : ScaledProduct {
  Half half = Half::Lower;
  Side side = Side::Left;
  bool on_matrix = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    ScaledProduct::fields(visit);
    visit("triangle", half);
    visit("side", side);
    visit(given("b"), on_matrix);
  }
};
struct Symm : SymmetricProduct {
  static constexpr const char* kName = "symm";
};
/// S is Hermitian, and the imaginary parts of its diagonal are not read.
struct Hemm : SymmetricProduct {
  static constexpr const char* kName = "hemm";
};

/// Only `half` of `result` changes. With A = op(a) and B = op(b), both n x k, it becomes
/// alpha A A^T + beta result, or with `two_factors` alpha A B^T + alpha B A^T + beta result. The
/// matrices have one layout.
struct RankUpdate : ScaledProduct {
  Half half = Half::Lower;
  bool transposed = false;
  bool two_factors = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    ScaledProduct::fields(visit);
    visit("triangle", half);
    visit("trans_a", transposed);
    visit(given("b"), two_factors);
  }
};
struct Syrk : RankUpdate {
  static constexpr const char* kName = "syrk";
};
/// Every transpose is conjugate, op included, and so is the second alpha. beta is real, and alpha
/// too unless there are two factors. The old diagonal is real.
struct Herk : RankUpdate {
  static constexpr const char* kName = "herk";
};

/// result = alpha T result, or alpha result T on the right, where T is a triangle of op(a). The
/// matrices have one layout.
struct Trmm : TriangularOperation {
  static constexpr const char* kName = "trmm";
};

}  // namespace vclcheck::contract
