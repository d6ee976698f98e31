#include <type_traits>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/elements.hpp"

namespace vclcheck::ops::elementwise {

namespace linalg = viennacl::linalg;
using contract::Elementwise;
using Function = Elementwise::Function;

template <typename Operand>
void apply_to_reals(Function function, const Operand& x, const Operand& y, Operand& result) {
  // clang-format off
  switch (function) {
    case Function::Multiply: result = linalg::element_prod(x, y); break;
    case Function::Divide: result = linalg::element_div(x, y); break;
    case Function::Pow: result = linalg::element_pow(x, y); break;
    case Function::Abs: result = linalg::element_fabs(x); break;
    case Function::Acos: result = linalg::element_acos(x); break;
    case Function::Asin: result = linalg::element_asin(x); break;
    case Function::Atan: result = linalg::element_atan(x); break;
    case Function::Ceil: result = linalg::element_ceil(x); break;
    case Function::Cos: result = linalg::element_cos(x); break;
    case Function::Cosh: result = linalg::element_cosh(x); break;
    case Function::Exp: result = linalg::element_exp(x); break;
    case Function::Floor: result = linalg::element_floor(x); break;
    case Function::Log: result = linalg::element_log(x); break;
    case Function::Log10: result = linalg::element_log10(x); break;
    case Function::Sin: result = linalg::element_sin(x); break;
    case Function::Sinh: result = linalg::element_sinh(x); break;
    case Function::Sqrt: result = linalg::element_sqrt(x); break;
    case Function::Tan: result = linalg::element_tan(x); break;
    case Function::Tanh: result = linalg::element_tanh(x); break;
  }
  // clang-format on
}

template <typename T, typename Operand>
void apply_to_integers(Function function, const Operand& x, const Operand& y, Operand& result) {
  if (function == Function::Multiply) {
    result = linalg::element_prod(x, y);
  } else if (function == Function::Divide) {
    result = linalg::element_div(x, y);
  } else if (function == Function::Pow) {
    result = linalg::element_pow(x, y);
  } else if (function == Function::Abs && std::is_signed_v<T>) {
    if constexpr (std::is_signed_v<T>) result = linalg::element_abs(x);
  } else {
    throw std::logic_error("this function is not offered for this type");
  }
}

void run(Job& job, const Elementwise& call) {
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    with_operands<T>(job, call.matrices, [&](auto operand) {
      const auto x = operand(call.first());
      const auto y = operand(call.is_binary() ? call.second() : call.first());
      auto result = operand(call.output());
      if constexpr (std::is_floating_point_v<T>) {
        apply_to_reals(call.function, x, y, result);
      } else {
        apply_to_integers<T>(call.function, x, y, result);
      }
    });
  });
}

Offering<Elementwise> of_two_numbers() {
  return for_numbers<Elementwise>().only(&Elementwise::function, Function::Multiply,
                                         Function::Divide, Function::Pow);
}

Offering<Elementwise> of_signed_integers() {
  return Offering<Elementwise>({ScalarType::I32, ScalarType::I64}, kLayout)
      .only(&Elementwise::function, Function::Abs);
}

const Implementation kOfReals(for_reals<Elementwise>, run);
const Implementation kOfTwoNumbers(of_two_numbers, run);
const Implementation kOfSignedIntegers(of_signed_integers, run);

}  // namespace vclcheck::ops::elementwise
