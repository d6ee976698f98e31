#pragma once

#include "protocol/contract.hpp"

/// Choices that several contracts share.
namespace vclcheck::contract {

enum class Layout { Row, Col };
constexpr auto names(Layout /*any*/) {
  return choices("row", "col");
}

/// Where scalar arguments and results live.
enum class Scalars { Host, Device };
constexpr auto names(Scalars /*any*/) {
  return choices("host", "device");
}

/// Whether the special matrix stands to the left or to the right of the other.
enum class Side { Left, Right };
constexpr auto names(Side /*any*/) {
  return choices("left", "right");
}

/// The half of a symmetric or Hermitian matrix that is read or written, with the diagonal.
enum class Half { Lower, Upper };
constexpr auto names(Half /*any*/) {
  return choices("lower", "upper");
}

/// op(operand).
struct Transposition {
  bool transposed = false;
  bool conjugated = false;  ///< Only ever together with `transposed`, and for complex types.

  template <typename Visit>
  void fields(const std::string& operand, Visit&& visit) {
    visit("trans_" + operand, transposed);
    visit("conj_" + operand, conjugated);
  }
};

/// A triangle of op(a), not of a. A unit triangle's diagonal is 1, whatever is stored there.
enum class Triangle { Lower, Upper, UnitLower, UnitUpper };
constexpr auto names(Triangle /*any*/) {
  return choices("lower", "upper", "unit_lower", "unit_upper");
}
constexpr bool is_lower(Triangle triangle) {
  return triangle == Triangle::Lower || triangle == Triangle::UnitLower;
}
constexpr bool is_unit(Triangle triangle) {
  return triangle == Triangle::UnitLower || triangle == Triangle::UnitUpper;
}

/// What `trmm` and `triangular_solve` share. `result` holds the other operand: a matrix, or a
/// vector, which has the side `Left` and an alpha of 1.
struct TriangularOperation {
  Triangle triangle = Triangle::Lower;
  Transposition op_a;
  Side side = Side::Left;
  Scalar alpha = 1;
  bool on_matrix = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("triangle", triangle);
    op_a.fields("a", visit);
    visit("side", side);
    visit("alpha", alpha);
    visit(given("b"), on_matrix);
  }
};

}  // namespace vclcheck::contract
