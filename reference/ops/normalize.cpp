#include <algorithm>

#include "reference/problem.hpp"

namespace vclcheck::ops::normalize {

// ((x - min) - (max - x)) / (max - min) takes differences of at most max - min, so each of its five
// roundings, and a divide that is off by 2.5 ulp, costs a few u of the interval's half-width.
Check affine(const Array& x) {
  WideMatrix values = widened(x);
  if (x.components() == 0) return same_values(values);
  const auto ends = std::minmax_element(values.data().begin(), values.data().end());
  const Wide low = *ends.first;
  const Wide high = *ends.second;
  for (Wide& value : values.data())
    value = high == low ? Wide(0) : Wide(((value - low) - (high - value)) / (high - low));
  return within(std::move(values), 16, format_of(x.type).roundoff);
}

// A norm sums positive terms, so its relative error is at most n u, and half that under a root.
// Each quotient inherits it, along with the few u of the divide and the root.
Check by_norm(const Array& x, const std::string& method) {
  WideMatrix values = widened(x);
  const std::size_t parts = components_in(x.type);
  Wide norm = 0;
  for (std::size_t i = 0; i < x.components(); i += parts) {
    const Wide magnitude =
        parts == 1 ? Wide(abs(x[i])) : Wide(sqrt(x[i] * x[i] + x[i + 1] * x[i + 1]));
    norm = method == "max_abs"
               ? std::max(norm, magnitude)
               : Wide(norm + (method == "l1" ? magnitude : Wide(magnitude * magnitude)));
  }
  const bool squares = method == "l2" || method == "frobenius";
  const bool exact_sum =
      method == "max_abs" || (all_whole(x) && norm * format_of(x.type).roundoff <= 1);
  if (norm != 0) values /= squares ? Wide(sqrt(norm)) : norm;
  const double terms = exact_sum ? 0 : static_cast<double>(x.components()) / (squares ? 2 : 1);
  return within_roundoffs(std::move(values), x.type, 16 + terms);
}

const Registration kRegistration([] {
  return Operation{"normalize",
                   "x or a, mapped onto [-1, 1] or divided by a norm; a constant (affine) or zero "
                   "input gives zeros",
                   "affine: 16 u. Norms: 16 roundoffs of each element, plus n for l1 and n/2 for "
                   "l2 unless the sum is exact",
                   {ScalarType::F32, ScalarType::F64, ScalarType::C32, ScalarType::C64},
                   {Parameter::choice("method", "complex types take max_abs only",
                                      {"affine", "max_abs", "l1", "l2", "frobenius"})},
                   [](const Case& c) { return on_vector_or_matrix(c, Needs::Finite); },
                   [](Setup& setup) {
                     const Array& x = setup.send(setup.first_name());
                     const std::string& method = setup.parameters().text("method");
                     setup.result(x.extent, method == "affine" ? affine(x) : by_norm(x, method));
                   },
                   [](Case& c) {
                     if (is_complex(c.type) && c.parameters.text("method") != "max_abs")
                       throw CaseError("method", "complex values are normalized by max_abs only");
                   }};
});

}  // namespace vclcheck::ops::normalize
