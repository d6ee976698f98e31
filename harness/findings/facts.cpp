#include "harness/findings/facts.hpp"

#include <set>
#include "reference/algebra/complex.hpp"
#include "reference/algebra/conditioning.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/sparse_traits.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/formula/operation.hpp"
#include "reference/problem.hpp"

namespace vclcheck {
namespace input_facts {

template <typename Predicate>
double count_of(const Operand& a, Predicate holds) {
  double count = 0;
  for (std::size_t i = 0; i < a.values.components(); ++i) count += holds(a.values[i]) ? 1 : 0;
  return count;
}

double smallest(const Operand& a) {
  Wide least = HUGE_VALL;
  for (std::size_t i = 0; i < a.values.components(); ++i) {
    if (a.values[i] != 0) least = std::min<Wide>(least, abs(a.values[i]));
  }
  return static_cast<double>(least);
}

double unlike_first(const Operand& a) {
  double count = 0;
  for (std::size_t i = 0; i < a.values.components(); ++i)
    count += a.values[i] != a.values[i % components_in(a.values.type)] ? 1 : 0;
  return count;
}

double first_row_entries(const Operand& a) {
  if (!a.pattern) return NAN;
  const auto end_of_row = std::upper_bound(a.pattern->starts.begin(), a.pattern->starts.end(), 0U);
  return end_of_row == a.pattern->starts.end() ? 0 : *end_of_row;
}

double last_row_entries(const Operand& a) {
  if (!a.pattern || a.pattern->extent.rows == 0) return NAN;
  return a.pattern->starts.back() - a.pattern->starts[a.pattern->extent.rows - 1];
}

double most_row_entries(const Operand& a) {
  return a.pattern ? static_cast<double>(longest_row(*a.pattern)) : NAN;
}

double mean_row_entries(const Operand& a) {
  if (!a.pattern) return NAN;
  return a.pattern->starts.back() / static_cast<double>(a.extent().rows);
}

double empty_row_share(const Operand& a) {
  if (!a.pattern) return NAN;
  double empty = 0;
  for (std::size_t i = 0; i < a.extent().rows; ++i)
    empty += a.pattern->starts[i] == a.pattern->starts[i + 1] ? 1 : 0;
  return empty / static_cast<double>(a.extent().rows);
}

double last_column_entries(const Operand& a) {
  if (!a.pattern) return NAN;
  return static_cast<double>(
      std::count(a.pattern->columns.begin(), a.pattern->columns.end(), a.extent().cols - 1));
}

double row_alignment(const Inputs& inputs) {
  if (inputs.count("b") == 0 || !inputs.at("a").pattern || !inputs.at("b").pattern) return NAN;
  const Pattern& a = *inputs.at("a").pattern;
  const Pattern& b = *inputs.at("b").pattern;
  std::size_t length_bits = kMaxElements;
  for (std::size_t i = 0; i < a.extent.rows; ++i) {
    if (a.starts[i + 1] - a.starts[i] < 2) continue;
    std::set<std::uint32_t> row;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e)
      row.insert(b.columns.begin() + b.starts[a.columns[e]],
                 b.columns.begin() + b.starts[a.columns[e] + 1]);
    length_bits |= row.size();
  }
  return static_cast<double>(length_bits & (~length_bits + 1));
}

bool is_real_square(const Operand& a) {
  return a.extent().rows == a.extent().cols && !is_complex(a.values.type) && all_finite(a.values);
}

template <Wide SparseTraits::*Member>
double trait(const Operand& a) {
  return a.pattern && is_real_square(a) ? static_cast<double>(SparseTraits(a).*Member) : NAN;
}

double shift_of_skew(const Operand& a) {
  if (!is_real_square(a) || a.extent().rows == 0) return NAN;
  const WideMatrix wide = widened(densified(a));
  const WideMatrix shift = ublas::identity_matrix<Wide>(wide.size1()) * (2 * wide(0, 0));
  const bool is_skew = largest_finite(wide + ublas::trans(wide) - shift) == 0;
  return is_skew && wide(0, 0) != 0 ? static_cast<double>(abs(wide(0, 0)) / largest_finite(wide))
                                    : 0;
}

double needs_pivoting(const Operand& a) {
  if (a.pattern || !is_real_square(a)) return NAN;
  return conditioning_of(a.values).pivoting_note.empty() ? 0 : 1;
}

/// Reflects the rows from `top` on so that column `col` ends there, and gives the sine of the angle
/// that it had to that axis. A column that has all but vanished has no direction, and gives 0.
Wide reflect(WideMatrix& a, std::size_t top, std::size_t col, const Wide& negligible,
             bool both_sides) {
  if (top + 1 >= a.size1()) return 1;
  WideMatrix v = zeros(a.size1(), 1);
  Wide tail = 0;
  for (std::size_t i = top + 1; i < a.size1(); ++i) {
    v(i, 0) = a(i, col);
    tail += a(i, col) * a(i, col);
  }
  const Wide length = sqrt(tail + a(top, col) * a(top, col));
  if (!(length > negligible)) return 0;
  v(top, 0) = a(top, col) + (a(top, col) < 0 ? Wide(-length) : length);
  for (int side = 0; side < (both_sides ? 2 : 1); ++side) {
    const WideMatrix overlap = ublas::prod(ublas::trans(v), a) / (length * abs(v(top, 0)));
    a = both_sides ? WideMatrix(ublas::trans(a - ublas::prod(v, overlap)))
                   : WideMatrix(a - ublas::prod(v, overlap));
  }
  return sqrt(tail) / length;
}

struct Reduction {
  double least_sine = NAN;
  double last_diagonal = NAN;
  double last_subdiagonal_share = NAN;
};

template <bool ToBidiagonal>
Reduction reduced(const Operand& operand) {
  if (operand.pattern || is_complex(operand.values.type) || !operand.extent().within(1U << 18U) ||
      !(ToBidiagonal || is_real_square(operand)))
    return {};
  WideMatrix a = widened(operand.values);
  const Wide negligible = largest_finite(a) * sqrt(format_of(operand.values.type).roundoff);
  Wide least = 1;
  const std::size_t order = std::min(a.size1(), a.size2());
  for (std::size_t k = 0; k < order; ++k) {
    least = std::min(least, reflect(a, ToBidiagonal ? k : k + 1, k, negligible, !ToBidiagonal));
    if (!ToBidiagonal) continue;
    WideMatrix turned = ublas::trans(a);
    least = std::min(least, reflect(turned, k + 1, k, negligible, false));
    a = ublas::trans(turned);
  }
  Reduction reduction{static_cast<double>(least)};
  if (order > 0) reduction.last_diagonal = static_cast<double>(abs(a(order - 1, order - 1)));
  if (order > 1) {
    reduction.last_subdiagonal_share =
        static_cast<double>(abs(a(order - 1, order - 2)) / largest_finite(a));
  }
  return reduction;
}

template <bool OverLargest>
double least_singular(const Operand& a) {
  if (a.extent().count() == 0 || !a.extent().within(1U << 18U) || !all_finite(a.values)) return NAN;
  const WideMatrix values = singular_values(widened(acting_on_columns(densified(a))));
  const Wide& least = values(values.size1() - 1, 0);
  return static_cast<double>(OverLargest && least > 0 ? Wide(least / values(0, 0)) : least);
}

}  // namespace input_facts

const std::map<std::string, Fact>& facts() {
  using namespace input_facts;
  using A = const Operand&;
  static const std::map<std::string, Fact> by_name{
      {"largest",
       {"the largest finite magnitude",
        [](A a) { return static_cast<double>(largest_finite(widened(a.values))); }}},
      {"smallest", {"the smallest magnitude but zero", smallest}},
      {"nonzeros",
       {"how many values are not zero",
        [](A a) { return count_of(a, [](auto v) { return v != 0; }); }}},
      {"negatives",
       {"how many are negative", [](A a) { return count_of(a, [](auto v) { return v < 0; }); }}},
      {"zeros",
       {"how many are zero", [](A a) { return count_of(a, [](auto v) { return v == 0; }); }}},
      {"negative_zeros",
       {"how many are -0",
        [](A a) {
          return count_of(a, [](auto v) { return v == 0 && std::signbit(static_cast<double>(v)); });
        }}},
      {"fractions",
       {"how many are no whole numbers",
        [](A a) { return count_of(a, [](auto v) { return v != trunc(v); }); }}},
      {"unlike_first", {"how many differ from the first element; 0 for a constant", unlike_first}},
      {"nans",
       {"how many are NaN", [](A a) { return count_of(a, [](auto v) { return isnan(v); }); }}},
      {"not_finite",
       {"how many are NaN or infinite",
        [](A a) { return count_of(a, [](auto v) { return !isfinite(v); }); }}},
      {"first_row_entries",
       {"of a sparse matrix, in the first row that has any", first_row_entries}},
      {"last_row_entries", {"of a sparse matrix, in its last row", last_row_entries}},
      {"least_diagonal",
       {"of a square sparse matrix, with its sign", trait<&SparseTraits::least_diagonal>}},
      {"largest_diagonal",
       {"of a square sparse matrix, with its sign", trait<&SparseTraits::largest_diagonal>}},
      {"most_row_entries", {"of a sparse matrix, in its longest row", most_row_entries}},
      {"mean_row_entries", {"of a sparse matrix, in a row on average", mean_row_entries}},
      {"empty_row_share", {"of a sparse matrix: its empty rows, over all", empty_row_share}},
      {"last_column_entries", {"of a sparse matrix, in its last column", last_column_entries}},
      {"largest_row_sum",
       {"of a square sparse matrix, in magnitudes", trait<&SparseTraits::largest_row_sum>}},
      {"off_diagonal_share",
       {"of a square sparse matrix: the largest sum of a row's other magnitudes, over its diagonal "
        "one",
        trait<&SparseTraits::off_diagonal_share>}},
      {"shift_of_skew",
       {"of a skew matrix plus a multiple of the identity: that multiple, over the largest "
        "magnitude; else 0",
        shift_of_skew}},
      {"least_singular_share",
       {"the least singular value, over the largest", least_singular<true>}},
      {"least_singular_value", {"the least singular value", least_singular<false>}},
      {"needs_pivoting",
       {"1 if elimination without pivoting is unstable, and else 0", needs_pivoting}},
      {"hessenberg_sine",
       {"the least sine of the angle between a column and its axis in Householder's reduction to "
        "Hessenberg form; 0 for a diagonal matrix",
        [](A a) { return reduced<false>(a).least_sine; }}},
      {"hessenberg_end",
       {"the magnitude of the Hessenberg form's last element below the diagonal, over its largest",
        [](A a) { return reduced<false>(a).last_subdiagonal_share; }}},
      {"bidiagonal_sine",
       {"as hessenberg_sine, for the reduction to bidiagonal form",
        [](A a) { return reduced<true>(a).least_sine; }}},
      {"bidiagonal_end",
       {"the magnitude of the bidiagonal form's last diagonal element",
        [](A a) { return reduced<true>(a).last_diagonal; }}},
      {kLargestEigenvalue, {"for `bisection`: the largest magnitude of an eigenvalue"}},
      {kLeastGap,
       {"of a top_eigenvalue case as a whole: the least distance of two eigenvalues, over the "
        "norm"}},
      {kHostIterations, {"of an iterative case as a whole: the steps that the host needs"}},
      {kIterationsPerRow, {"of an iterative case as a whole: the host's steps, over the order"}},
      {kFirstProduct, {"for CG: the inner product of y with the preconditioned y"}},
      {formula::kOverwritesFactor, {"for a formula: 1 if it ends like `x = a @ x`, and else 0"}},
      {formula::kAddsElementwise,
       {"for a formula: 1 if it ends like `x += y * z` or `x -= exp(y)`, and else 0"}},
      {kLeastDivisor, {"for `nmf`: the smallest divisor of its step"}},
      {"row_alignment",
       {"for `spgemm`: the largest power of two that divides the length of each row of the product "
        "that merges several rows",
        nullptr, row_alignment}},
      {kLastStepShare,
       {"of an iterative case as a whole: the share of the residual that the host's last step "
        "leaves"}},
      {kLeastStepShare,
       {"of an iterative case as a whole: the least share of the residual that any step of the "
        "host leaves"}},
      {kLastStepGain,
       {"of an iterative case as a whole: the host's residual before its last step, over the one "
        "that it must reach"}}};
  return by_name;
}

}  // namespace vclcheck
