#pragma once

#include "protocol/ops/common.hpp"

/// Operations that sum up or compare. One number is a `result` of length 1.
namespace vclcheck::contract {

/// result = the sum of x_i y_i, where x may be conjugated. With `several`, one such sum for each
/// row of a in the place of y.
struct Dot {
  static constexpr const char* kName = "dot";
  bool several = false;
  bool conjugated = false;
  bool same_buffer = false;  ///< x stands for y too.
  Scalars scalars = Scalars::Host;

  [[nodiscard]] Role second() const { return same_buffer ? kX : kY; }
  template <typename Visit>
  void fields(Visit&& visit) {
    visit(given("a"), several);
    visit("conj_x", conjugated);
    visit("same_buffer", same_buffer);
    visit("scalars", scalars);
  }
};

/// result = a norm of first(), in the type of its components. As in the BLAS, `L1` and `Inf` take
/// abs(re) + abs(im) for the size of a complex value.
struct Norm : VectorsOrMatrices {
  static constexpr const char* kName = "norm";
  enum class Kind { L1, L2, Inf, Frobenius };
  Kind kind = Kind::L2;
  Scalars scalars = Scalars::Host;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("kind", kind);
    visit("scalars", scalars);
  }
};
constexpr auto names(Norm::Kind /*any*/) {
  return choices("l1", "l2", "inf", "frobenius");
}

/// result = one number from x. `Argmax` is an i64 that counts from 0: the index of the largest
/// magnitude, or of the largest abs(re) + abs(im).
struct Reduce {
  static constexpr const char* kName = "reduce";
  enum class Kind { Sum, Min, Max, Argmax };
  Kind kind = Kind::Sum;
  Scalars scalars = Scalars::Host;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("kind", kind);
    visit("scalars", scalars);
  }
};
constexpr auto names(Reduce::Kind /*any*/) {
  return choices("sum", "min", "max", "argmax");
}

/// output() = the prefix sums of x.
struct Scan {
  static constexpr const char* kName = "scan";
  enum class Kind { Inclusive, Exclusive };
  Kind kind = Kind::Inclusive;
  bool in_place = false;

  [[nodiscard]] Role output() const { return in_place ? kX : kResult; }
  template <typename Visit>
  void fields(Visit&& visit) {
    visit("kind", kind);
    visit("in_place", in_place);
  }
};
constexpr auto names(Scan::Kind /*any*/) {
  return choices("inclusive", "exclusive");
}

/// result = the number of elements in which first() and second() differ, as a u32.
struct Equal : VectorsOrMatrices {
  static constexpr const char* kName = "equal";
  enum class Mode { Exact, Relative };
  Mode mode = Mode::Exact;
  double epsilon = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("mode", mode);
    visit("epsilon", epsilon);
  }
};
constexpr auto names(Equal::Mode /*any*/) {
  return choices("exact", "relative");
}

/// result = -1, 0 or 1 as an i32: the lexicographic order of x and y.
struct Compare : NoFields {
  static constexpr const char* kName = "compare";
};

}  // namespace vclcheck::contract
