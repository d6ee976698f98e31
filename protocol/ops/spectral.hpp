#pragma once

#include "protocol/ops/common.hpp"

/// Orthogonal decompositions and the Fourier transform.
namespace vclcheck::contract {

struct Decomposition {
  Layout layout = Layout::Row;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("layout", layout);
  }
};

/// `factors` gets R, and below its diagonal the vectors v of the reflections I - beta v v^T, whose
/// first elements are 1. `betas` gets the betas. a has at least as many rows as columns.
struct Qr : Decomposition {
  static constexpr const char* kName = "qr";
  static constexpr Role kFactors{"factors"};
  static constexpr Role kBetas{"betas"};
};

/// Of a symmetric a: `values` in any order, and the columns of `vectors` in the same.
struct Eigenvalues : Decomposition {
  static constexpr const char* kName = "eigenvalues";
  static constexpr Role kValues{"values"};
  static constexpr Role kVectors{"vectors"};
};

/// a = left sigma right^T. `sigma` has the shape of a, with zeros off its diagonal; the other two
/// are square.
struct Svd : Decomposition {
  static constexpr const char* kName = "svd";
  static constexpr Role kSigma{"sigma"};
  static constexpr Role kLeft{"left"};
  static constexpr Role kRight{"right"};
  bool wide = false;  ///< a has more columns than rows.

  template <typename Visit>
  void fields(Visit&& visit) {
    Decomposition::fields(visit);
    visit("wide", wide);
  }
};

/// result = the transform of first(). Both are sent as reals, with two for each complex value.
struct Fft : VectorsOrMatrices {
  static constexpr const char* kName = "fft";
  bool backward = false;
  Layout layout = Layout::Row;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("backward", backward);
    visit("layout", layout);
  }
};

}  // namespace vclcheck::contract
