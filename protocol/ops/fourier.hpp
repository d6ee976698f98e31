#pragma once

#include "protocol/ops/common.hpp"

/// The Fourier transform and its uses. Complex operands are sent as reals, two for each value.
namespace vclcheck::contract {

/// result = the transform of first().
struct Fft : VectorsOrMatrices {
  static constexpr const char* kName = "fft";
  /// With `RealInput`, x is sent without its imaginary parts. The last two are for vectors.
  enum class Method { Plain, InPlace, Bluestein, RealInput };
  Method method = Method::Plain;
  bool backward = false;
  Layout layout = Layout::Row;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("method", method);
    visit("backward", backward);
    visit("layout", layout);
  }
};
constexpr auto names(Fft::Method /*any*/) {
  return choices("plain", "in_place", "bluestein", "real_input");
}

/// result = the cyclic convolution of x and y.
struct Convolve : NoFields {
  static constexpr const char* kName = "convolve";
};

/// result = the transpose of a complex square a, as between the passes of a transform.
struct FftTranspose {
  static constexpr const char* kName = "fft_transpose";
  bool in_place = false;
  Layout layout = Layout::Row;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("in_place", in_place);
    visit("layout", layout);
  }
};

/// result = S y, of order n. S_ij is x[(i - j) mod n], x[n - 1 - i + j], x[i + j] or x[i]^j.
struct StructuredProduct {
  static constexpr const char* kName = "structured_product";
  enum class Kind { Circulant, Toeplitz, Hankel, Vandermonde };
  Kind kind = Kind::Circulant;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("kind", kind);
  }
};
constexpr auto names(StructuredProduct::Kind /*any*/) {
  return choices("circulant", "toeplitz", "hankel", "vandermonde");
}

}  // namespace vclcheck::contract
