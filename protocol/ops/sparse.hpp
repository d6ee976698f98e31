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

/// `Csr4` and `Csr8` fill rows up to such multiples. `Dcsr` leaves out empty rows. `Dense` is
/// converted from CSR on the device.
enum class SparseFormat { Csr, Coo, Ell, SlicedEll, Hyb, Csr4, Csr8, Dcsr, Dense };
constexpr auto names(SparseFormat /*any*/) {
  return choices("csr", "coo", "ell", "sliced_ell", "hyb", "csr4", "csr8", "dcsr", "dense");
}

/// The host type that a matrix is uploaded from.
enum class SparseSource { Map, Ublas };
constexpr auto names(SparseSource /*any*/) {
  return choices("map", "ublas");
}

/// result = alpha a x, where a has n columns; with `update`, plus beta times `result`.
struct Spmv {
  static constexpr const char* kName = "spmv";
  SparseFormat format = SparseFormat::Csr;
  SparseSource source = SparseSource::Map;
  std::size_t n = 0;
  bool update = false;
  Scalar alpha = 1;
  Scalar beta = 1;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("format", format);
    visit("source", source);
    visit("n", n);
    visit(given("y"), update);
    visit("alpha", alpha);
    visit("beta", beta);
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

/// Overwrites `result` with the solution of T z = result, where T is a triangle of a or its
/// transpose.
struct SparseTriangularSolve {
  static constexpr const char* kName = "sparse_triangular_solve";
  Triangle triangle = Triangle::Lower;
  bool transposed = false;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("triangle", triangle);
    visit("trans_a", transposed);
    visit("n", n);
  }
};

}  // namespace vclcheck::contract
