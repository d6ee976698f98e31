#pragma once

#include "protocol/ops/common.hpp"

/// Dense factors, inverses and solutions. A library that does not pivot, by its `Habits`, gets the
/// rows in the order in which it is to eliminate them.
namespace vclcheck::contract {

/// result = L and U in one matrix. A library that pivots also writes `pivots`, as i64 that count
/// from 0: step i exchanged row i with row pivots[i].
struct Lu : NoFields {
  static constexpr const char* kName = "lu";
  static constexpr Role kPivots{"pivots"};
};

/// result = the inverse of a by LU, for each matrix of the batch.
struct Inverse {
  static constexpr const char* kName = "inverse";
  std::size_t batch = 1;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("batch", batch);
  }
};

/// Inverts a batch of positive definite matrices of order n in place, both halves. `a` has one row
/// of n * n values for each, with no padding: row-major is an array of structs, and column-major a
/// struct of arrays. `indefinite` gets a u32 for each: 1 if it is not positive definite, and its
/// values then do not matter; else 0. A round trip does it all again, into `indefinite_again`.
struct CholeskyInverse {
  static constexpr const char* kName = "cholesky_inverse";
  static constexpr Role kIndefinite{"indefinite"};
  static constexpr Role kIndefiniteAgain{"indefinite_again"};
  enum class Storage { ArrayOfStructs, StructOfArrays };
  std::size_t n = 0;
  std::size_t batch = 1;
  Storage storage = Storage::ArrayOfStructs;
  bool round_trip = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("n", n);
    visit("batch", batch);
    visit("storage", storage);
    visit("round_trip", round_trip);
  }
};
constexpr auto names(CholeskyInverse::Storage /*any*/) {
  return choices("aos", "soa");
}

/// `result` holds A, and `half` of it is overwritten: by L with A = L L^H, or by U with A = U^H U.
/// `indefinite` gets one u32, as above.
struct Cholesky {
  static constexpr const char* kName = "cholesky";
  static constexpr Role kIndefinite{"indefinite"};
  Half half = Half::Lower;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("triangle", half);
  }
};

/// `result` holds the right-hand sides, a vector or a matrix, and becomes the solution of a Z = it.
/// For Cholesky, both halves of a hold values.
struct Solve {
  static constexpr const char* kName = "solve";
  enum class Method { Lu, Cholesky };
  Method method = Method::Lu;
  bool on_matrix = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("method", method);
    visit(given("b"), on_matrix);
  }
};
constexpr auto names(Solve::Method /*any*/) {
  return choices("lu", "cholesky");
}

/// `result` becomes the solution of T Z = alpha result, or of Z T = alpha result on the right,
/// where T is a triangle of op(a). The two may differ in layout.
struct TriangularSolve : TriangularOperation {
  static constexpr const char* kName = "triangular_solve";
};

}  // namespace vclcheck::contract
