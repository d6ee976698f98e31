#pragma once

#include "protocol/ops/common.hpp"

/// Linear combinations whose scalars may divide, be negated, and lie on the device.
namespace vclcheck::contract {

struct Coefficient {
  enum class As { Factor, Negated, Divisor, NegatedDivisor };
  Scalar value = 1;
  As as = As::Factor;
  Scalars on = Scalars::Host;

  [[nodiscard]] bool divides() const { return as == As::Divisor || as == As::NegatedDivisor; }
  [[nodiscard]] bool negates() const { return as == As::Negated || as == As::NegatedDivisor; }
  template <typename Visit>
  void fields(const std::string& name, Visit&& visit) {
    visit(name, value);
    visit(name + "_as", as);
    visit(name + "_on", on);
  }
};
constexpr auto names(Coefficient::As /*any*/) {
  return choices("factor", "negated", "divisor", "negated_divisor");
}

/// output() = alpha first(), plus beta second() if there is one, plus `result` with `accumulate`.
struct Combine : VectorsOrMatrices {
  static constexpr const char* kName = "combine";
  Coefficient alpha;
  Coefficient beta;
  bool accumulate = false;
  bool one_by_one = false;  ///< The elements of vectors, as scalars on the device.
  bool in_place = false;
  bool has_b = false;
  bool has_y = false;

  [[nodiscard]] Role output() const { return in_place ? first() : kResult; }
  [[nodiscard]] bool has_second() const { return has_b || has_y; }
  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    alpha.fields("alpha", visit);
    beta.fields("beta", visit);
    visit("accumulate", accumulate);
    visit("one_by_one", one_by_one);
    visit("in_place", in_place);
    visit(given("b"), has_b);
    visit(given("y"), has_y);
  }
};

/// result += alpha x y^T.
struct RankOne {
  static constexpr const char* kName = "rank_one";
  Coefficient alpha;

  template <typename Visit>
  void fields(Visit&& visit) {
    alpha.fields("alpha", visit);
  }
};

}  // namespace vclcheck::contract
