#pragma once

#include "protocol/ops/common.hpp"

/// Operations that work element by element.
namespace vclcheck::contract {

/// With x = first() and y = second(): `Update` and `Downdate` overwrite y with y +- alpha x. The
/// others give `result` = alpha x + beta y, x / alpha - y / beta, or result + alpha x + beta y.
struct Axpy : VectorsOrMatrices {
  static constexpr const char* kName = "axpy";
  enum class Form { Update, Downdate, Combine, Divide, Accumulate };
  Form form = Form::Update;
  Scalar alpha = 1;
  Scalar beta = 1;
  Scalars scalars = Scalars::Host;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("form", form);
    visit("alpha", alpha);
    visit("beta", beta);
    visit("scalars", scalars);
  }
};
constexpr auto names(Axpy::Form /*any*/) {
  return choices("update", "downdate", "combine", "divide", "accumulate");
}

/// output() = first() times alpha, or over alpha.
struct Scale : VectorsOrMatrices {
  static constexpr const char* kName = "scale";
  Scalar alpha = 1;
  bool divide = false;
  bool in_place = false;
  Scalars scalars = Scalars::Host;

  [[nodiscard]] Role output() const { return in_place ? first() : kResult; }
  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("alpha", alpha);
    visit("divide", divide);
    visit("in_place", in_place);
    visit("scalars", scalars);
  }
};

/// (x, y) = (cosine x + sine y, cosine y - sine x), in place. Both scalars are real.
struct Rotate {
  static constexpr const char* kName = "rotate";
  Scalar cosine = 1;
  Scalar sine = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("alpha", cosine);
    visit("beta", sine);
  }
};

/// output() = function(first()), or function(first(), second()) for the first three.
struct Elementwise : VectorsOrMatrices {
  static constexpr const char* kName = "elementwise";
  // clang-format off
  enum class Function { Multiply, Divide, Pow, Abs, Ceil, Floor, Sqrt, Exp, Log, Log10, Sin, Cos,
                        Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh };
  // clang-format on
  Function function = Function::Multiply;
  bool in_place = false;

  [[nodiscard]] Role output() const { return in_place ? first() : kResult; }
  [[nodiscard]] bool is_binary() const { return function <= Function::Pow; }
  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("function", function);
    visit("in_place", in_place);
  }
};
constexpr auto names(Elementwise::Function /*any*/) {
  return choices("multiply", "divide", "pow", "abs", "ceil", "floor", "sqrt", "exp", "log", "log10",
                 "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh");
}

/// result = first(), mapped onto [-1, 1] or divided by a norm.
struct Normalize : VectorsOrMatrices {
  static constexpr const char* kName = "normalize";
  enum class Method { Affine, MaxAbs, L1, L2, Frobenius };
  Method method = Method::Affine;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("method", method);
  }
};
constexpr auto names(Normalize::Method /*any*/) {
  return choices("affine", "max_abs", "l1", "l2", "frobenius");
}

}  // namespace vclcheck::contract
