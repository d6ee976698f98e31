#pragma once

#include <viennacl/linalg/direct_solve.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/sum.hpp>

#include "backends/libraries/viennacl/ops/formula/intermediate.hpp"

// One step of a formula, by ViennaCL's operations where it has them.
namespace vclcheck::ops::formula {

template <typename T>
using Arguments = std::vector<Intermediate<T>>;

template <typename T>
Intermediate<T> filled(std::size_t rows, std::size_t cols, double value) {
  Intermediate<T> out(rows, cols);
  auto list = out.vector();
  viennacl::linalg::vector_assign(list, static_cast<T>(value));
  return out;
}

template <typename T>
Intermediate<T> banded(const Intermediate<T>& a, int lowest, int highest) {
  Intermediate<T> out(a.rows(), a.cols());
  VCLCHECK_LAUNCH(formula, keep_band, T, 0, grid_for(a.count()), a.pointer(), u32(a.rows()),
                  u32(a.cols()), lowest, highest, out.pointer());
  return out;
}

/// `outcomes` is as the kernel has it.
template <typename T>
Intermediate<T> compared(const Arguments<T>& of, std::uint32_t outcomes) {
  Intermediate<T> out(of[0].rows(), of[0].cols());
  VCLCHECK_LAUNCH(formula, compare_elements, T, 0, grid_for(out.count()), of[0].pointer(),
                  of[1].pointer(), outcomes, u32(out.count()), out.pointer());
  return out;
}

template <typename T>
Intermediate<T> chosen(const Intermediate<T>& condition, const Intermediate<T>& yes,
                       const Intermediate<T>& no) {
  Intermediate<T> out(yes.rows(), yes.cols());
  VCLCHECK_LAUNCH(formula, choose_elements, T, 0, grid_for(out.count()), condition.pointer(),
                  yes.pointer(), no.pointer(), u32(out.count()), out.pointer());
  return out;
}

/// The arguments have the result's shape.
template <typename T>
Intermediate<T> elementwise(Function function, const Arguments<T>& of) {
  namespace linalg = viennacl::linalg;
  enum Outcome : std::uint32_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
  Intermediate<T> out(of[0].rows(), of[0].cols());
  auto result = out.vector();
  const auto x = of[0].vector();
  const auto y = of.back().vector();
  // clang-format off
  switch (function) {
    case Function::Negate: result = x * T{-1}; break;
    case Function::Abs: result = linalg::element_fabs(x); break;
    case Function::Sqrt: result = linalg::element_sqrt(x); break;
    case Function::Exp: result = linalg::element_exp(x); break;
    case Function::Log: result = linalg::element_log(x); break;
    case Function::Tanh: result = linalg::element_tanh(x); break;
    case Function::Add: result = x + y; break;
    case Function::Subtract: result = x - y; break;
    case Function::Multiply: result = linalg::element_prod(x, y); break;
    case Function::Divide: result = linalg::element_div(x, y); break;
    case Function::Power: result = linalg::element_pow(x, y); break;
    case Function::Maximum: return chosen(compared(of, Less), of[1], of[0]);
    case Function::Minimum: return chosen(compared(of, Greater), of[1], of[0]);
    case Function::Less: return compared(of, Less);
    case Function::LessEqual: return compared(of, Less | Equal);
    case Function::Equal: return compared(of, Equal);
    case Function::NotEqual: return compared(of, Less | Greater | Unordered);
    case Function::Where: return chosen(of[0], of[1], of[2]);
    default:
      VCLCHECK_LAUNCH(formula, error_functions, T, 0, grid_for(out.count()), of[0].pointer(),
                      u32(out.count()), out.pointer());
  }
  // clang-format on
  return out;
}

template <typename T>
Intermediate<T> product(const Intermediate<T>& a, const Intermediate<T>& b) {
  Intermediate<T> out(a.rows(), b.cols());
  if (b.cols() == 1) {
    out.vector() = viennacl::linalg::prod(a.matrix(), b.vector());
  } else if (a.rows() == 1) {
    out.vector() = viennacl::linalg::prod(viennacl::trans(b.matrix()), a.vector());
  } else {
    viennacl::matrix_base<T> padded(out.rows(), out.cols(), true, viennacl::context());
    padded = viennacl::linalg::prod(*a.padded(), *b.padded());
    out.matrix() = padded;
  }
  return out;
}

template <typename T>
Intermediate<T> solution(const Intermediate<T>& a, const Intermediate<T>& b) {
  const std::uint32_t n = u32(a.rows());
  Intermediate<T> upper = a.copied(n, n);
  Intermediate<T> out = b.copied(n, b.cols());
  const Intermediate<T> multipliers(n, 1);
  const Intermediate<std::uint32_t> pivot(1, 1);
  for (std::uint32_t k = 0; k + 1 < n; ++k) {
    VCLCHECK_LAUNCH(formula, choose_pivot, T, 0, grid_for(1), upper.pointer(), n, k,
                    pivot.pointer(), multipliers.pointer());
    for (const Intermediate<T>* side : {&upper, &out}) {
      VCLCHECK_LAUNCH(formula, eliminate, T, 0, grid_for(side->cols()), side->pointer(), n,
                      side == &upper ? k : 0, u32(side->cols()), k, pivot.pointer(),
                      multipliers.pointer());
    }
  }
  auto sides = out.matrix();
  viennacl::linalg::inplace_solve(upper.matrix(), sides, viennacl::linalg::upper_tag());
  return out;
}

/// For those that give one value for each row, or move the elements.
template <typename T>
Intermediate<T> rearranged(const Formula::Step& step, const Intermediate<T>& a) {
  if (step.function == Function::Flatten ||
      (step.function == Function::Transpose && std::min(a.rows(), a.cols()) == 1))
    return a.reshaped(step.rows, step.cols);
  Intermediate<T> out(step.rows, step.cols);
  if (step.function == Function::Transpose) {
    auto turned = out.matrix();  // An assignment would give it other memory.
    viennacl::linalg::trans(viennacl::trans(a.matrix()), turned);
  } else if (step.function == Function::RowSum) {
    out.vector() = viennacl::linalg::row_sum(a.matrix());
  } else {
    VCLCHECK_LAUNCH(formula, row_maxima, T, 0, grid_for(a.rows()), a.pointer(), u32(a.rows()),
                    u32(a.cols()), out.pointer());
  }
  return out;
}

/// Any step but an operand.
template <typename T>
Intermediate<T> computed(const Formula::Step& step, Arguments<T> of) {
  switch (step.function) {
    case Function::Constant:
      return filled<T>(step.rows, step.cols, step.number);
    case Function::Identity:
      return banded(filled<T>(step.rows, step.cols, 1), 0, 0);
    case Function::Tril:
      return banded(of[0], INT_MIN, static_cast<int>(step.number));
    case Function::Transpose:
    case Function::Flatten:
    case Function::RowSum:
    case Function::RowMax:
      return rearranged(step, of[0]);
    case Function::Product:
      return product(of[0], of[1]);
    case Function::Solve:
      return solution(of[0], of[1]);
    default:
      for (Intermediate<T>& argument : of) argument = argument.spread(step.rows, step.cols);
      return elementwise(step.function, of);
  }
}

}  // namespace vclcheck::ops::formula
