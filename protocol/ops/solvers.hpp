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

/// How a system is factored. For Cholesky, both halves of a hold values. `Indefinite` reads only
/// `half` of a symmetric matrix, or of a Hermitian one.
struct Factoring {
  enum class Method { Lu, Cholesky, Indefinite };
  Method method = Method::Lu;
  Half half = Half::Lower;
  bool hermitian = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("method", method);
    visit("triangle", half);
    visit("hermitian", hermitian);
  }
};
constexpr auto names(Factoring::Method /*any*/) {
  return choices("lu", "cholesky", "indefinite");
}

/// result = the whole inverse of a, for each matrix of the batch. Cholesky has a contract of its
/// own.
struct Inverse : Factoring {
  static constexpr const char* kName = "inverse";
  std::size_t batch = 1;

  template <typename Visit>
  void fields(Visit&& visit) {
    Factoring::fields(visit);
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
struct Solve : Factoring {
  static constexpr const char* kName = "solve";
  bool on_matrix = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    Factoring::fields(visit);
    visit(given("b"), on_matrix);
  }
};

/// result = the shortest z that brings a z closest to y, or likewise for each column of b. Singular
/// values below `cutoff` times the largest count as zero. With a cutoff of 0, a has full rank.
struct LeastSquares {
  static constexpr const char* kName = "least_squares";
  enum class Routine { Any, Gels, Gelsd, Gelss, Gelsy };
  Routine routine = Routine::Any;
  double cutoff = 0;
  bool on_matrix = false;
  bool wide = false;  ///< a has more columns than rows.

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("routine", routine);
    visit("cutoff", cutoff);
    visit(given("b"), on_matrix);
    visit("wide", wide);
  }
};
constexpr auto names(LeastSquares::Routine /*any*/) {
  return choices("any", "gels", "gelsd", "gelss", "gelsy");
}

/// `result` becomes the solution of T Z = alpha result, or of Z T = alpha result on the right,
/// where T is a triangle of op(a). The two may differ in layout.
struct TriangularSolve : TriangularOperation {
  static constexpr const char* kName = "triangular_solve";
};

}  // namespace vclcheck::contract
