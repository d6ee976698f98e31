#include "reference/algebra/product_check.hpp"

#include "reference/algebra/product.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck {
namespace {

/// The ends of the magnitudes that are finite and not zero.
struct Span {
  Wide least = std::numeric_limits<double>::max();
  Wide most = 0;

  explicit Span(const Array& array) {
    for (std::size_t i = 0; i < array.components(); ++i) {
      const Wide magnitude = abs(array[i]);
      if (magnitude == 0 || !isfinite(magnitude)) continue;
      least = std::min(least, magnitude);
      most = std::max(most, magnitude);
    }
  }
};

Sums product_of_any_type(const Array& a, const Array& b) {
  if (is_short(a.type) && is_short(b.type))
    return product_for_floats(in_type(a, ScalarType::F32), in_type(b, ScalarType::F32));
  if (a.type != b.type) return product(in_type(a, ScalarType::F64), in_type(b, ScalarType::F64));
  if (a.type == ScalarType::F32) return product_for_floats(a, b);
  return is_complex(a.type) ? product(interleaved(a), acting_on_rows(b)) : product(a, b);
}

Sums batched_product(const Array& a, const Array& b, std::size_t batch) {
  if (batch == 1) return product_of_any_type(a, b);
  Sums all = Sums::zero(a.extent.rows, b.extent.cols * components_in(b.type));
  for (std::size_t i = 0; i < batch; ++i) {
    const Sums one = product_of_any_type(matrix_of(a, i, batch), matrix_of(b, i, batch));
    const std::size_t size = one.value.data().size();
    std::copy_n(one.value.data().begin(), size, all.value.data().begin() + i * size);
    std::copy_n(one.magnitude.data().begin(), size, all.magnitude.data().begin() + i * size);
  }
  return all;
}

Sums sums_of(const Formula& formula, ScalarType type, const Format& accumulator) {
  std::optional<Sums> total;
  for (const ScaledFactors& term : formula.products) {
    Sums unscaled = batched_product(term.a, term.b, formula.batch);
    if (term.alpha == 1.0 && !total) {
      total = std::move(unscaled);
      continue;
    }
    if (!total) total = Sums::zero(unscaled.value.size1(), unscaled.value.size2());
    if (term.a.extent.cols == 0) continue;
    note_range_errors(*total, unscaled, term, accumulator);
    total->add_scaled(term.alpha, unscaled, is_complex(type));
  }
  if (formula.beta != 0.0) total->add_scaled(formula.beta, *formula.c);
  return std::move(total.value());
}

void keep_what_is_not_computed(Sums& sums, const Formula& formula) {
  const std::size_t cols = formula.c->extent.cols;
  for (std::size_t i = 0; i < formula.c->components(); ++i) {
    const std::size_t element = i / components_in(formula.c->type);
    if (formula.is_computed(element / cols, element % cols)) continue;
    sums.value.data()[i] = (*formula.c)[i];
    sums.magnitude.data()[i] = 0;
  }
}

using Take = std::function<void(const Wide&)>;

/// The terms of x y, or of the part of it that goes to this sum.
void take_product(const WideScalar& x, const WideScalar& y, std::size_t sum, std::size_t parts,
                  const Take& take) {
  take(x.re * (sum % parts == 0 ? y.re : y.im));
  if (parts == 2) take(sum % parts == 0 ? Wide(-x.im * y.im) : Wide(x.im * y.re));
}

void take_products(const ScaledFactors& factors, const Scalar& alpha, std::size_t batch,
                   std::size_t sum, std::size_t parts, const Take& take) {
  const Array& a = factors.a;
  const Array& b = factors.b;
  const std::size_t element = sum / parts;
  const std::size_t depth = a.extent.cols;
  const std::size_t row = element / b.extent.cols;
  const std::size_t top = row / (a.extent.rows / batch) * depth;
  for (std::size_t k = 0; k < depth; ++k) {
    take_product(WideScalar::of(alpha) * WideScalar::at(a, row * depth + k),
                 WideScalar::at(b, (top + k) * b.extent.cols + element % b.extent.cols), sum, parts,
                 take);
  }
}

Terms terms_of(std::shared_ptr<const Formula> formula, std::size_t parts) {
  return [formula = std::move(formula), parts](std::size_t sum, const Take& take) {
    if (formula->beta != 0.0) {
      take_product(WideScalar::of(formula->beta), WideScalar::at(*formula->c, sum / parts), sum,
                   parts, take);
    }
    for (const ScaledFactors& factors : formula->products)
      take_products(factors, factors.alpha, formula->batch, sum, parts, take);
  };
}

/// An imaginary part of alpha brings in the sum of the other part.
std::vector<Terms> terms_before_scaling(const std::shared_ptr<const Formula>& formula,
                                        std::size_t parts) {
  std::vector<Terms> all;
  for (const ScaledFactors& factors : formula->products) {
    if (!changes_rounding(factors.alpha)) continue;
    for (std::size_t other = 0; other < (factors.alpha.imag() != 0 ? parts : 1); ++other) {
      all.emplace_back([formula, &factors, parts, other](std::size_t sum, const Take& take) {
        take_products(factors, 1, formula->batch, sum ^ other, parts, take);
      });
    }
  }
  return all;
}

Accumulator accumulator_of(Setup& setup, const ScaledFactors& factors, ScalarType result) {
  const ScalarType type = setup.type();
  if (is_integer(result)) return {result};
  if (!is_short(type) && !(type == ScalarType::F32 && is_short(factors.a.type))) return {type};
  const Habits& habits = setup.habits();
  return accumulator_for(habits.accumulates_in_f32 || size_of(type) != 2 ? ScalarType::F32 : type,
                         is_fp8(factors.a.type) || is_fp8(factors.b.type), habits);
}

}  // namespace

// A part of a complex product is at most `growth` times the larger part of the other factor, and
// the sum of its terms' magnitudes is at least `least_growth` times that.
void note_range_errors(Sums& scaled, const Sums& unscaled, const ScaledFactors& term,
                       const Format& format) {
  const Wide size = std::abs(term.alpha);
  const Wide growth = Wide(std::abs(term.alpha.real())) + std::abs(term.alpha.imag());
  const Wide least_growth = std::max(std::abs(term.alpha.real()), std::abs(term.alpha.imag()));
  if ((growth == 1 && least_growth == 1) || !isfinite(size)) return;
  const std::array<Span, 2> factors{Span(term.a), Span(term.b)};
  bool factor_overflows = false;
  scaled.underflow_gain = std::max(scaled.underflow_gain, size);
  for (std::size_t f = 0; f < 2 && size != 0; ++f) {
    factor_overflows = factor_overflows || growth * factors.at(f).most > format.highest;
    if (size * factors.at(f).least < format.smallest_normal)
      scaled.underflow_gain = std::max(scaled.underflow_gain, factors.at(1 - f).most);
  }
  const Wide safe = format.highest / (1 + term.a.extent.cols * format.roundoff);
  if (!factor_overflows && !(least_growth < 1 && largest_finite(unscaled.magnitude) > safe)) return;
  scaled.overflow_early.resize(scaled.value.data().size());
  for (std::size_t i = 0; i < scaled.overflow_early.size(); ++i) {
    if (factor_overflows || unscaled.magnitude.data()[i] > safe) scaled.overflow_early[i] = true;
  }
}

Check product_check(Setup& setup, Formula formula) {
  const ScalarType type = type_of(setup.checked_case(), contract::kResult);
  const Accumulator accumulator = accumulator_of(setup, formula.products.at(0), type);
  Sums sums = sums_of(formula, type, format_of(accumulator.type));
  if (formula.is_computed) keep_what_is_not_computed(sums, formula);
  std::size_t most = 0;
  for (const ScaledFactors& term : formula.products) most += term.a.extent.cols;
  if (is_complex(type)) most = 2 * most + 2;
  const auto shared = std::make_shared<const Formula>(std::move(formula));
  const std::size_t parts = components_in(type);
  return summed(std::move(sums), type,
                {most, setup.whole_inputs(), terms_of(shared, parts), accumulator,
                 terms_before_scaling(shared, parts)});
}

Array applied(const contract::Transposition& op, const Array& matrix, std::size_t batch) {
  if (!op.transposed) return matrix;
  const std::size_t rows = matrix.extent.rows / batch;
  const std::size_t cols = matrix.extent.cols;
  Array turned = gather(matrix, Extent::matrix(batch * cols, rows),
                        [=](auto i, auto j) { return (i / cols * rows + j) * cols + i % cols; });
  return op.conjugated ? conjugated(std::move(turned)) : turned;
}

Array triangle_of(Array matrix, contract::Triangle triangle) {
  const std::size_t n = matrix.extent.rows;
  const bool lower = contract::is_lower(triangle);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = lower ? i + 1 : 0; j < (lower ? n : i); ++j)
      set_element(matrix, i * n + j, {0});
    if (contract::is_unit(triangle)) set_element(matrix, i * n + i, {1});
  }
  return matrix;
}

}  // namespace vclcheck
