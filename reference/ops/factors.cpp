#include <numeric>

#include <boost/numeric/ublas/lu.hpp>

#include "protocol/ops/solvers.hpp"
#include "reference/algebra/definite.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/product_check.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/ops/pivot.hpp"

// LU and Cholesky factors, which are multiplied back together.
namespace vclcheck::ops::factors {

using contract::kA, contract::kResult, contract::Triangle;

constexpr std::size_t kLargestOrder = 1200;

/// In double, as the product of float factors has more digits than they.
Array multiplied(const Array& left, const Array& right) {
  return rounded(product(interleaved(left), acting_on_rows(right)).value,
                 is_complex(left.type) ? ScalarType::C64 : ScalarType::F64, left.extent);
}

Array lu_product(const Array& factors) {
  return multiplied(triangle_of(factors, Triangle::UnitLower),
                    triangle_of(factors, Triangle::Upper));
}

/// Scores a product L U against `a` by the largest norm1((A - L U) e_j) / (u norm1(|L| |U| e_j)).
/// `ordered` is `a` with its rows in the order of elimination, and `rebuild` gives the product.
Residual product_rule(const Array& a, const Array& ordered, const WideRow& weights, double usual,
                      const std::function<Array(const Array&)>& rebuild) {
  const Format format = format_of(a.type);
  const std::size_t n = a.extent.rows;
  const auto ratio_of = [=](const Array& wanted, const Array& rebuilt,
                            const Arithmetic& arithmetic) {
    const Wide underflow = arithmetic.flushes ? format.smallest_normal : format.smallest;
    const std::size_t cols = weights.size();
    const WideRow errors = row_times(WideRow(n, 1), cols, [&](auto i, auto j) -> Wide {
      return abs(rebuilt[i * cols + j] - wanted[i * cols + j]);
    });
    Wide worst = 0;
    for (std::size_t j = 0; j < cols; ++j)
      worst = std::max<Wide>(worst, errors[j] / (format.roundoff * weights[j] + underflow * n));
    return static_cast<double>(worst);
  };
  const auto score = [=](const WideMatrix&, const Array& actual, const Arithmetic& arithmetic) {
    const double ratio = ratio_of(a, rebuild(actual), arithmetic);
    const auto host = [&](textbook::Form form) {
      if (is_complex(a.type)) return 0.0;
      const Array rebuilt = lu_product(textbook::factors(ordered, form));
      return all_finite(rebuilt) ? ratio_of(ordered, rebuilt, arithmetic) : 0;
    };
    return Residual::Score{ratio, limit_for(ratio, usual, n, arithmetic, host)};
  };
  const Wide heaviest = n > 0 ? *std::max_element(weights.begin(), weights.end()) : 0;
  return {usual, format.roundoff * heaviest, Wide(n), score};
}

/// The factors of `ordered` without further pivoting.
Check ordered_factors_check(const Array& ordered) {
  const std::size_t n = ordered.extent.rows;
  const std::optional<WideMatrix> factors = unpivoted_factors(ordered);
  const WideMatrix reference = factors.value_or(zeros(n, n));
  Residual rule = product_rule(ordered, ordered, lu_weights(n, reference).columns,
                               residual_limit(n), lu_product);
  rule.error = format_of(ordered.type).roundoff * largest_finite(reference) * n;
  Check check{reference, std::move(rule)};
  for (std::size_t k = 1; k + 1 < n; ++k) {
    Wide terms = 0;
    for (std::size_t j = 0; j < k; ++j) terms += abs(reference(k, j) * reference(j, k));
    if (abs(reference(k, k)) <= format_of(ordered.type).roundoff * terms)
      check.inconclusive = "elimination meets a pivot that is all rounding";
  }
  if (!factors) check.inconclusive = "elimination meets a zero pivot";
  return check;
}

void prepare_ordered_lu(Setup& setup) {
  const Array& given = setup.input(kA);
  const EliminationProblem problem = elimination_problem(
      given, with_probe_column(Array(given.type, Extent::matrix(given.extent.rows, 0))), 0,
      pivoting_of(setup));
  const Array a = permuted_rows(given, problem.order);
  Check check = ordered_factors_check(a);
  if (check.inconclusive.empty()) check.inconclusive = problem.check.inconclusive;
  setup.send(kA, a);
  setup.result(a.extent, std::move(check));
  setup.problem().note = problem.note;
}

/// P^T L U, with the exchanges that the library reports.
Array rebuilt_matrix(const Outputs& outputs) {
  const Array& pivots = outputs.at(contract::Lu::kPivots);
  const std::size_t n = pivots.components();
  std::vector<std::size_t> position(n);
  std::iota(position.begin(), position.end(), 0);
  for (std::size_t i = n; i-- > 0;) {
    if (pivots[i] < i || pivots[i] >= n)
      throw MalformedOutput("pivot " + std::to_string(i) + " is out of range");
    std::swap(position[i], position[static_cast<std::size_t>(pivots[i])]);
  }
  return permuted_rows(lu_product(outputs.at(kResult)), position);
}

/// Pivots may differ where rounding decides between them, so the factors are not unique. The bound
/// needs no condition number, and holds for a singular matrix too.
void prepare_pivoted_lu(Setup& setup) {
  const Array& a = setup.send(kA);
  const std::size_t n = a.extent.rows;
  WideMatrix factors = widened(acting_on_columns(a));
  ublas::permutation_matrix<std::size_t> swaps(factors.size1());
  ublas::lu_factorize(factors, swaps);
  std::vector<std::size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; !is_complex(a.type) && i < n; ++i) std::swap(order[i], order[swaps(i)]);
  const Array ordered = permuted_rows(a, order);
  const WideRow weights = lu_weights(factors.size1(), factors).columns;

  // After a pivot that is all rounding, the library's factors need not resemble these, and only the
  // proved limit holds.
  double limit = residual_limit(n);
  for (std::size_t k = 0; k + components_in(a.type) < factors.size1(); ++k) {
    if (abs(factors(k, k)) <= format_of(a.type).roundoff * weights[k])
      limit = std::max(limit, 3 * static_cast<double>(factors.size1()));
  }

  setup.output(kResult, a.extent);
  setup.plain_output(contract::Lu::kPivots, n, ScalarType::I64);
  if (setup.has_expect()) setup.check(ordered_factors_check(ordered));
  Check check{widened(a),
              product_rule(a, ordered, weights, limit, [](const Array& m) { return m; }),
              "(P^T L U)", rebuilt_matrix, a.type};
  if (largest_finite(factors) > format_of(a.type).highest / 2)
    check.inconclusive = "the elimination may overflow " + std::string(name_of(a.type));
  setup.check(std::move(check));
}

void prepare_lu(Setup& setup, const contract::Lu& /*call*/) {
  const std::size_t n = setup.input(kA).extent.rows;
  setup.count_flops(2.0 / 3, n, n, n);
  needs_ordered_rows(setup) ? prepare_ordered_lu(setup) : prepare_pivoted_lu(setup);
}

const Registration kLu(
    [] {
      return Operation{"lu",
                       "L and U of a in one matrix, up to order 1200",
                       "residual, of each column of P A - L U",
                       with_complex(),
                       {pivot_parameter()},
                       [](const Case& c) {
                         const Shape shape = Shape::matrix("n", "n");
                         return Signature{{{kA, shape, Needs::Finite}},
                                          is_complex(c.type) ? std::nullopt : std::optional(shape)};
                       },
                       prepare_lu,
                       [](Case& c) { require_size(c, "n", 0, kLargestOrder); }};
    },
    {contract::Lu::kPivots});

Check untouched_half(const Array& a, bool lower) {
  const auto other_half = [lower](const Array& matrix) {
    return triangle_of(matrix, lower ? Triangle::UnitUpper : Triangle::UnitLower);
  };
  Check check = same_bits(other_half(a));
  check.derive = [other_half](const Outputs& outputs) { return other_half(outputs.at(kResult)); };
  check.is_status = true;
  check.on_failure = "that half must be left alone";
  return check;
}

// L L^H differs from A by at most (n + 1) u |L| |L^H|, and that by at most sqrt(a_ii a_jj) (Higham,
// Accuracy and Stability, section 10.1). A complex product rounds twice as often.
Check cholesky_product(const Array& a, bool lower, double limit) {
  const std::size_t n = a.extent.rows;
  std::vector<Wide> roots(n);
  for (std::size_t i = 0; i < n; ++i) roots[i] = sqrt(WideScalar::at(a, i * n + i).re);
  const auto size = [roots, n, parts = components_in(a.type)](std::size_t i) -> Wide {
    return roots[i / parts / n] * roots[i / parts % n];
  };
  const auto unit = [size, u = format_of(a.type).roundoff](std::size_t i) -> Wide {
    return u * size(i);
  };
  const auto derive = [lower, n](const Outputs& outputs) {
    const Array factor =
        triangle_of(outputs.at(kResult), lower ? Triangle::Lower : Triangle::Upper);
    for (std::size_t i = 0; i < n; ++i) {
      if (WideScalar::at(factor, i * n + i).re < 0)
        throw MalformedOutput("the factor's diagonal is negative");
    }
    const Array turned = applied({true, true}, factor);
    return lower ? multiplied(factor, turned) : multiplied(turned, factor);
  };
  Check check{widened(a), Bounded{Limit::of(limit), unit}, lower ? "(L L^H)" : "(U^H U)", derive,
              a.type};
  check.scale = size;
  return check;
}

void prepare_cholesky(Setup& setup, const contract::Cholesky& call) {
  const Array& a = setup.input(kA);
  const std::size_t n = a.extent.rows;
  const bool lower = call.half == contract::Half::Lower;
  const auto limit = static_cast<double>(16 + n * components_in(a.type));
  const Definite definite = definiteness(a, limit);
  setup.count_flops(1.0 / 3, n, n, n);
  setup.writable(kResult, a);
  setup.plain_output(contract::Cholesky::kIndefinite, 1, ScalarType::U32);
  if (definite == Definite::Yes) setup.check(cholesky_product(a, lower, limit));
  Check flag = same_values(one_by_one(definite == Definite::No ? 1 : 0));
  flag.name = contract::Cholesky::kIndefinite;
  flag.is_status = true;
  if (definite == Definite::TooCloseToTell)
    flag.inconclusive = "rounding decides whether the matrix is positive definite";
  setup.check(std::move(flag));
  if (setup.habits().keeps_other_half) setup.check(untouched_half(a, lower));
}

const Registration kCholesky(
    [] {
      return Operation{
          "cholesky",
          "the Cholesky factor of a, up to order 1200, or the report that a is not positive "
          "definite",
          "the product of the factors within 16 + n roundoffs of sqrt(a_ii a_jj), or 16 + 2n if "
          "complex",
          with_complex(),
          {Parameter::choice<contract::Half>("triangle", "the half that is read and overwritten"),
           symmetrize_parameter()},
          [](const Case& /*c*/) {
            return Signature{{{kA, Shape::matrix("n", "n"), Needs::Symmetric}}, std::nullopt};
          },
          prepare_cholesky,
          [](Case& c) { require_size(c, "n", 0, kLargestOrder); }};
    },
    {contract::Cholesky::kIndefinite});

}  // namespace vclcheck::ops::factors
