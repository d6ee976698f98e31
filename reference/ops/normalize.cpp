#include <algorithm>

#include "protocol/ops/elements.hpp"
#include "reference/algebra/summation.hpp"
#include "reference/problem.hpp"

namespace vclcheck::ops::normalize {

using Method = contract::Normalize::Method;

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

// A norm sums positive terms, so the sum's limit is its relative error, and half that under a root.
// Each quotient inherits it, along with the few u of the divide and the root.
Check by_norm(const Array& x, Method method) {
  const bool squares = method == Method::L2 || method == Method::Frobenius;
  const Terms terms = [&](std::size_t /*sum*/, const auto& take) {
    const std::size_t parts = components_in(x.type);
    for (std::size_t i = 0; i < x.components(); i += parts) {
      const Wide magnitude =
          parts == 1 ? Wide(abs(x[i])) : Wide(sqrt(x[i] * x[i] + x[i + 1] * x[i + 1]));
      take(squares ? Wide(magnitude * magnitude) : magnitude);
    }
  };
  const bool largest = method == Method::MaxAbs;
  Wide norm = 0;
  terms(0, [&](const Wide& term) { norm = largest ? std::max(norm, term) : Wide(norm + term); });
  const bool exact_sum = largest || (all_whole(x) && norm * format_of(x.type).roundoff <= 1);
  const Limit of_sum = exact_sum ? Limit{} : summation_limit(terms, 0, x.type);
  const double share = squares ? 0.5 : 1;
  WideMatrix values = widened(x);
  if (norm != 0) values /= squares ? Wide(sqrt(norm)) : norm;
  return within_roundoffs(std::move(values), x.type,
                          {16 + share * of_sum.nearest, 32 + share * of_sum.truncating});
}

void prepare(Setup& setup, const contract::Normalize& call) {
  const Array& x = setup.send(call.first());
  setup.result(x.extent, call.method == Method::Affine ? affine(x) : by_norm(x, call.method));
}

const Registration kRegistration([] {
  return Operation{
      "normalize",
      "x or a, mapped onto [-1, 1] or divided by a norm; a constant (affine) or zero "
      "input gives zeros",
      "affine: 16 u. Norms: 16 roundoffs of each element, plus the limit of the sum for "
      "l1 and half of it for l2",
      {ScalarType::F32, ScalarType::F64, ScalarType::C32, ScalarType::C64},
      {Parameter::choice<Method>("method", "complex types take max_abs only")},
      [](const Case& c) { return on_vector_or_matrix(c, Needs::Finite); },
      prepare,
      [](Case& c) {
        if (is_complex(c.type) && c.parameters.text("method") != "max_abs")
          throw CaseError("method", "complex values are normalized by max_abs only");
      }};
});

}  // namespace vclcheck::ops::normalize
