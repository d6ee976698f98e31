#include <type_traits>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::elementwise {

template <typename Operand>
void apply_real(const std::string& function, const Operand& x, Operand& result) {
  namespace linalg = viennacl::linalg;
  // clang-format off
  if (function == "abs") result = linalg::element_fabs(x);
  if (function == "acos") result = linalg::element_acos(x);
  if (function == "asin") result = linalg::element_asin(x);
  if (function == "atan") result = linalg::element_atan(x);
  if (function == "ceil") result = linalg::element_ceil(x);
  if (function == "cos") result = linalg::element_cos(x);
  if (function == "cosh") result = linalg::element_cosh(x);
  if (function == "exp") result = linalg::element_exp(x);
  if (function == "floor") result = linalg::element_floor(x);
  if (function == "log") result = linalg::element_log(x);
  if (function == "log10") result = linalg::element_log10(x);
  if (function == "sin") result = linalg::element_sin(x);
  if (function == "sinh") result = linalg::element_sinh(x);
  if (function == "sqrt") result = linalg::element_sqrt(x);
  if (function == "tan") result = linalg::element_tan(x);
  if (function == "tanh") result = linalg::element_tanh(x);
  // clang-format on
}

template <typename Operand>
void apply_binary(const std::string& function, const Operand& x, const Operand& y,
                  Operand& result) {
  if (function == "multiply") result = viennacl::linalg::element_prod(x, y);
  if (function == "divide") result = viennacl::linalg::element_div(x, y);
  if (function == "pow") result = viennacl::linalg::element_pow(x, y);
}

template <typename T>
void run(Job& job) {
  const bool matrices = job.has("a");
  const char* second = matrices ? "b" : "y";
  const std::string& function = job.parameters().text("function");
  with_operands<T>(job, matrices, [&](auto operand) {
    const auto x = operand(matrices ? "a" : "x");
    auto result = operand("result");
    if (job.has(second)) return apply_binary(function, x, operand(second), result);
    if constexpr (std::is_floating_point_v<T>) {
      apply_real(function, x, result);
    } else if constexpr (std::is_signed_v<T>) {
      result = viennacl::linalg::element_abs(x);
    }
  });
}

const Implementation kImplementation("elementwise", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { run<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::elementwise
