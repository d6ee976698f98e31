#pragma once

#include "protocol/ops/common.hpp"

/// Decompositions and eigenvalues.
namespace vclcheck::contract {

struct Decomposition {
  Layout layout = Layout::Row;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("layout", layout);
  }
};

/// `factors` gets R, and below its diagonal the vectors v of the reflections I - beta v v^H, whose
/// first elements are 1. `betas` gets the betas. a has at least as many rows as columns.
struct Qr : Decomposition {
  static constexpr const char* kName = "qr";
  static constexpr Role kFactors{"factors"};
  static constexpr Role kBetas{"betas"};
  bool one_block =
      false;  ///< A library that lets its caller choose takes all columns as one block.

  template <typename Visit>
  void fields(Visit&& visit) {
    Decomposition::fields(visit);
    visit("one_block", one_block);
  }
};

/// Of a symmetric or Hermitian a: the real `values` in any order, and the columns of `vectors` in
/// the same.
struct Eigenvalues : Decomposition {
  static constexpr const char* kName = "eigenvalues";
  static constexpr Role kValues{"values"};
  static constexpr Role kVectors{"vectors"};
  enum class Routine { Any, Syev, Syevd, Syevr, Syevj };
  Routine routine = Routine::Any;
  Half half = Half::Lower;   ///< The one that is read. The other may hold zeros.
  bool values_only = false;  ///< There is no `vectors`.

  template <typename Visit>
  void fields(Visit&& visit) {
    Decomposition::fields(visit);
    visit("routine", routine);
    visit("triangle", half);
    visit("values_only", values_only);
  }
};
constexpr auto names(Eigenvalues::Routine /*any*/) {
  return choices("any", "syev", "syevd", "syevr", "syevj");
}

/// a = left sigma right^H. `sigma` is real, with zeros off its diagonal. With `Full` it has the
/// shape of a, and the other two are square. Otherwise its order is the shorter side of a.
struct Svd : Decomposition {
  static constexpr const char* kName = "svd";
  static constexpr Role kSigma{"sigma"};
  static constexpr Role kLeft{"left"};
  static constexpr Role kRight{"right"};
  enum class Routine { Any, Gesvd, Gesdd, Gesvj, Gesvdj };
  enum class Vectors { Full, Thin, None };
  Routine routine = Routine::Any;
  Vectors vectors = Vectors::Full;
  bool wide = false;  ///< a has more columns than rows.

  template <typename Visit>
  void fields(Visit&& visit) {
    Decomposition::fields(visit);
    visit("routine", routine);
    visit("vectors", vectors);
    visit("wide", wide);
  }
};
constexpr auto names(Svd::Routine /*any*/) {
  return choices("any", "gesvd", "gesdd", "gesvj", "gesvdj");
}
constexpr auto names(Svd::Vectors /*any*/) {
  return choices("full", "thin", "none");
}

/// Of any square a. A complex pair has neighbouring places, the positive imaginary part first; its
/// two columns of `vectors` hold the real and the imaginary part of the first one's vector.
struct GeneralEigenvalues : Decomposition {
  static constexpr const char* kName = "general_eigenvalues";
  static constexpr Role kReal{"real"};
  static constexpr Role kImaginary{"imaginary"};
  static constexpr Role kVectors{"vectors"};
  bool values_only = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    Decomposition::fields(visit);
    visit("values_only", values_only);
  }
};

/// result = the eigenvalues, in any order, of the symmetric tridiagonal matrix with the diagonal x.
/// Element i of y lies beside it in row i, to the left, and the first is 0.
struct Bisection : NoFields {
  static constexpr const char* kName = "bisection";
};

/// Of a sparse symmetric a. result = the largest magnitude of an eigenvalue after `steps` of the
/// power iteration, or the largest eigenvalue after n steps of Lanczos's.
struct TopEigenvalue {
  static constexpr const char* kName = "top_eigenvalue";
  enum class Method { Power, Lanczos };
  Method method = Method::Power;
  std::size_t steps = 0;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("method", method);
    visit("steps", steps);
    visit("n", n);
  }
};
constexpr auto names(TopEigenvalue::Method /*any*/) {
  return choices("power", "lanczos");
}

/// One of Lee and Seung's multiplicative steps towards a = b c, in place: first c, and then b.
struct Nmf : NoFields {
  static constexpr const char* kName = "nmf";
  static constexpr Role kC{"c"};
};

}  // namespace vclcheck::contract
