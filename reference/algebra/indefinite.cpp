#include "reference/algebra/indefinite.hpp"

#include <boost/numeric/ublas/matrix_proxy.hpp>

#include "reference/algebra/complex.hpp"
#include "reference/algebra/definite.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/algebra/systems.hpp"
#include "reference/cases/symmetry.hpp"

namespace vclcheck {
namespace {

double limit_of(const Array& s) {
  return 16 + static_cast<double>(s.extent.rows * components_in(s.type));
}

/// `unit` is given the largest magnitude in a component's column of `z`.
Bounded by_columns_of(const WideMatrix& z, const Array& s,
                      const std::function<Wide(const Wide&)>& unit) {
  const std::size_t parts = components_in(s.type);
  std::vector<Wide> units;
  for (std::size_t j = 0; j < z.size2(); j += parts)
    units.insert(units.end(), parts,
                 unit(largest_finite(ublas::subrange(z, 0, z.size1(), j, j + parts))));
  return {Limit::of(limit_of(s)),
          [units](std::size_t i) -> Wide { return units[i % units.size()]; }};
}

/// What rounding and underflow do to `s`, in norm.
Wide change_of(const Array& s) {
  const Format format = format_of(s.type);
  return format.roundoff * Wide(ublas::norm_inf(widened(s))) + format.smallest;
}

}  // namespace

Array as_sent(Array a, const contract::Factoring& call) {
  for (std::size_t i = 0; call.hermitian && is_complex(a.type) && i < a.extent.rows; ++i)
    a.set(2 * i * (a.extent.cols + 1) + 1, 0);
  return a;
}

Array completed(const Array& a, const contract::Factoring& call) {
  Array whole = a;
  const std::size_t n = a.extent.rows;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const bool from_below = call.half == contract::Half::Lower;
      const WideScalar value = WideScalar::at(a, from_below ? i * n + j : j * n + i);
      set_element(whole, from_below ? j * n + i : i * n + j,
                  call.hermitian ? value.conjugate() : value);
    }
  }
  return whole;
}

std::pair<Check, Check> indefinite_solution_checks(const Array& s, const Array& b) {
  Check solution = solution_check(s, b);
  const WideMatrix& z = solution.reference;
  const Wide reach = ublas::norm_inf(inverse_check(s).reference);
  const Wide change = change_of(s);
  const Wide underflow = format_of(s.type).smallest;
  const Wide norm = ublas::norm_inf(widened(s));
  solution.rule = by_columns_of(
      z, s, [&](const Wide& size) -> Wide { return reach * (change * size + underflow); });
  Check residual{
      widened(b),
      by_columns_of(z, s,
                    [&](const Wide& size) -> Wide { return change * size + norm * underflow; }),
      "(A z)",
      [s](const Outputs& outputs) {
        const Array& found = outputs.at(contract::kResult);
        return as_doubles(product(interleaved(s), acting_on_rows(found)).value);
      },
      s.type};
  residual.inconclusive = solution.inconclusive;
  return {std::move(solution), std::move(residual)};
}

Check allowing_for_symmetry(Check residual, std::shared_ptr<const Array> a) {
  auto& score = std::get<Residual>(residual.rule).score;
  score = [by_lu = score, matrix = std::move(a)](const WideMatrix& reference, const Array& actual,
                                                 const Arithmetic& arithmetic) {
    Residual::Score found = by_lu(reference, actual, arithmetic);
    const double limit = limit_of(*matrix);
    if (found.ratio <= found.limit || found.ratio > limit) return found;
    const bool is_hermitian = asymmetry_of(*matrix).size == 0;
    if (is_hermitian ? definiteness(*matrix, limit) != Definite::Yes
                     : transposed(*matrix).bytes == matrix->bytes)
      found.limit = limit;
    return found;
  };
  return residual;
}

Check indefinite_inverse_check(const Array& s) {
  Check check = inverse_check(s);
  // The halves of the inverse are mirrored, so each element also stands in another column.
  const Wide unit =
      Wide(ublas::norm_inf(check.reference)) * change_of(s) * largest_finite(check.reference);
  check.rule = by_columns_of(check.reference, s, [&](const Wide& /*size*/) { return unit; });
  return check;
}

}  // namespace vclcheck
