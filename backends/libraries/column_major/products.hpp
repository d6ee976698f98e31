#pragma once

#include <utility>

#include "backends/libraries/column_major/flags.hpp"
#include "backends/libraries/column_major/operands.hpp"
#include "protocol/ops/products.hpp"

/// The arguments of the level 2 and 3 routines. Where the result is row-major, they are those of
/// the transposed equation.
namespace vclcheck::column_major {

/// The op that makes op(operand) of what is stored, or its transpose for a transposed equation.
inline Op op_for(contract::Transposition op, const Matrix& operand, bool equation_transposed) {
  return op_for((op.transposed != operand.transposed) != equation_transposed, op.conjugated);
}

inline Uplo uplo_for(contract::Half half, const Matrix& operand) {
  return (half == contract::Half::Lower) != operand.transposed ? Uplo::Lower : Uplo::Upper;
}

inline Side side_for(contract::Side side, const Matrix& result) {
  return (side == contract::Side::Left) != result.transposed ? Side::Left : Side::Right;
}

struct GemmArguments {
  GemmArguments(const Job& job, const contract::Gemm& call)
      : a(matrix_of(job, contract::kA)),
        b(matrix_of(job, call.second())),
        c(matrix_of(job, contract::kResult)),
        op_a(op_for(call.op_a, a, c.transposed)),
        op_b(op_for(call.op_b, b, c.transposed)),
        k(static_cast<Index>(call.k)) {
    if (!c.transposed) return;
    std::swap(a, b);
    std::swap(op_a, op_b);
  }

  Matrix a, b, c;
  Op op_a, op_b;
  Index k;
};

struct GemvArguments {
  GemvArguments(const Job& job, const contract::Gemv& call)
      : a(matrix_of(job, contract::kA)),
        x(vector_of(job, contract::kX)),
        y(vector_of(job, contract::kResult)),
        op(op_for(call.op_a, a, false)) {
    if (x.size == 0 && y.size > 0 && call.beta != 1.0)
      throw Unsupported("with an empty x, the BLAS define gemv to return without applying beta");
  }

  Matrix a;
  Vector x, y;
  Op op;
};

/// With a conjugate, the result must be column-major.
struct GerArguments {
  explicit GerArguments(const Job& job)
      : a(matrix_of(job, contract::kResult)),
        x(vector_of(job, a.transposed ? contract::kY : contract::kX)),
        y(vector_of(job, a.transposed ? contract::kX : contract::kY)) {}

  Matrix a;
  Vector x, y;
};

/// Also of hemm: the transpose of a Hermitian matrix is the one that its stored half defines.
struct SymmArguments {
  SymmArguments(const Job& job, const contract::SymmetricProduct& call)
      : a(matrix_of(job, contract::kA)),
        b(matrix_of(job, contract::kB)),
        c(matrix_of(job, contract::kResult)),
        side(side_for(call.side, c)),
        uplo(uplo_for(call.half, a)) {}

  Matrix a, b, c;
  Side side;
  Uplo uplo;
};

/// Also of hemv, whose matrix must be column-major.
struct SymvArguments {
  SymvArguments(const Job& job, const contract::SymmetricProduct& call)
      : a(matrix_of(job, contract::kA)),
        x(vector_of(job, contract::kX)),
        y(vector_of(job, contract::kResult)),
        uplo(uplo_for(call.half, a)) {}

  Matrix a;
  Vector x, y;
  Uplo uplo;
};

/// Of syrk, herk, syr2k and her2k. With one factor, b is a.
struct RankUpdateArguments {
  RankUpdateArguments(const Job& job, const contract::RankUpdate& call, bool hermitian)
      : a(matrix_of(job, contract::kA)),
        b(matrix_of(job, call.two_factors ? contract::kB : contract::kA)),
        c(matrix_of(job, contract::kResult)),
        uplo(uplo_for(call.half, c)),
        op(call.transposed != a.transposed ? op_for(true, hermitian) : Op::None),
        k(op == Op::None ? a.cols : a.rows),
        alpha(hermitian && !call.two_factors ? component_of(c.type) : c.type, call.alpha),
        beta(hermitian ? component_of(c.type) : c.type, call.beta) {
    // Transposing moves the conjugate of alpha to the other term.
    if (c.transposed) std::swap(a, b);
  }

  Matrix a, b, c;
  Uplo uplo;
  Op op;
  Index k;
  Number alpha, beta;
};

/// The triangular matrix of trmm, trsm, trmv and trsv.
struct TriangleArguments {
  TriangleArguments(const Job& job, const contract::TriangularOperation& call)
      : a(matrix_of(job, contract::kA)),
        uplo(uplo_for(contract::is_lower(call.triangle) != call.op_a.transposed
                          ? contract::Half::Lower
                          : contract::Half::Upper,
                      a)),
        op(op_for(call.op_a, a, call.on_matrix && job.placement(contract::kResult).row_major)),
        diag(contract::is_unit(call.triangle) ? Diag::Unit : Diag::Stored) {}

  Matrix a;
  Uplo uplo;
  Op op;
  Diag diag;
};

}  // namespace vclcheck::column_major
