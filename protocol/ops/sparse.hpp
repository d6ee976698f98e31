#pragma once

#include "protocol/ops/common.hpp"

/// Operations on sparse matrices, which travel in compressed rows.
namespace vclcheck::contract {

/// The three vectors of a sparse matrix: two of u32, and the values.
struct SparseRole {
  Role starts;
  Role columns;
  Role values;
};
inline constexpr SparseRole kSparseA{{"a.starts"}, {"a.columns"}, {"a.values"}};
inline constexpr SparseRole kSparseB{{"b.starts"}, {"b.columns"}, {"b.values"}};
/// Its size is known only to the library, which emits it.
inline constexpr SparseRole kSparseResult{{"result.starts"}, {"result.columns"}, {"result.values"}};

enum class SparseFormat { Csr, Coo, Ell, SlicedEll, Hyb };
constexpr auto names(SparseFormat /*any*/) {
  return choices("csr", "coo", "ell", "sliced_ell", "hyb");
}

/// The host type that a matrix is uploaded from.
enum class SparseSource { Map, Ublas };
constexpr auto names(SparseSource /*any*/) {
  return choices("map", "ublas");
}

/// result = a x, where a has n columns; with `update` it is added to `result`.
struct Spmv {
  static constexpr const char* kName = "spmv";
  SparseFormat format = SparseFormat::Csr;
  SparseSource source = SparseSource::Map;
  std::size_t n = 0;
  bool update = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("format", format);
    visit("source", source);
    visit("n", n);
    visit(given("y"), update);
  }
};

/// result = a op(b), where a has k columns and b is dense.
struct Spmm {
  static constexpr const char* kName = "spmm";
  SparseFormat format = SparseFormat::Csr;
  SparseSource source = SparseSource::Map;
  std::size_t k = 0;
  bool transposed = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("format", format);
    visit("source", source);
    visit("k", k);
    visit("trans_b", transposed);
  }
};

/// The sparse result = a b, where a has k columns and b has n.
struct Spgemm {
  static constexpr const char* kName = "spgemm";
  SparseSource source = SparseSource::Map;
  std::size_t k = 0;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("source", source);
    visit("k", k);
    visit("n", n);
  }
};

/// The sparse result = a copy of a, which has n columns, after the original was overwritten.
struct SparseCopy {
  static constexpr const char* kName = "sparse_copy";
  enum class By { Assignment, AssignmentToEmpty, Constructor };
  By by = By::Assignment;
  SparseSource source = SparseSource::Map;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("by", by);
    visit("source", source);
    visit("n", n);
  }
};
constexpr auto names(SparseCopy::By /*any*/) {
  return choices("assignment", "assignment_to_empty", "constructor");
}

/// result = the solution of a z = y, of order n, to a relative `residual` in at most `iterations`.
struct Iterative {
  static constexpr const char* kName = "iterative";
  enum class Method { Cg, Bicgstab, Gmres };
  enum class Preconditioner { None, Jacobi, Ilu0 };
  Method method = Method::Cg;
  Preconditioner preconditioner = Preconditioner::None;
  double residual = 0;
  std::size_t iterations = 0;
  std::size_t restart = 20;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("method", method);
    visit("preconditioner", preconditioner);
    visit("residual", residual);
    visit("iterations", iterations);
    visit("restart", restart);
    visit("n", n);
  }
};
constexpr auto names(Iterative::Method /*any*/) {
  return choices("cg", "bicgstab", "gmres");
}
constexpr auto names(Iterative::Preconditioner /*any*/) {
  return choices("none", "jacobi", "ilu0");
}

}  // namespace vclcheck::contract
