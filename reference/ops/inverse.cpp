#include "reference/algebra/cholesky_inverse.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/residual.hpp"
#include "reference/problem.hpp"

// Inverses, linear systems and LU factors. The bounds are derived in algebra/residual.hpp and
// algebra/cholesky_inverse.cpp.
namespace vclcheck::ops::inverse {

Parameter pivot_parameter() {
  return Parameter::choice(
      "pivot", "host hands over the rows in the order of the reference's partial pivoting",
      {"host", "none"});
}

Pivoting pivoting_of(const Setup& setup) {
  return setup.parameters().text("pivot") == "host" ? Pivoting::Host : Pivoting::None;
}

bool by_cholesky(const Parameters& parameters) {
  return parameters.text("method") == "cholesky";
}

void prepare_lu_inverse(Setup& setup) {
  const Array& a = setup.input("a");
  const std::size_t n = a.extent.rows;
  EliminationProblem problem = elimination_problem(a, identity(a.type, n), n, pivoting_of(setup));
  // The device inverts P A, which permutes the inverse's columns.
  std::vector<std::size_t> position(n);
  for (std::size_t i = 0; i < n; ++i) position[problem.order[i]] = i;
  problem.check.derive = [position, n](const Outputs& outputs) {
    return gather(outputs.at("result"), Extent::matrix(n, n),
                  [&](auto i, auto j) { return i * n + position[j]; });
  };
  setup.send("a", permuted_rows(a, problem.order));
  setup.result(a.extent, std::move(problem.check));
  setup.count_flops(2.0 / 3 + 2, n, n, n);
  setup.problem().note = problem.note;
}

void refine_inverse(Case& c) {
  if (!by_cholesky(c.parameters)) return;
  require_size(c, "n", 1, 32);
  if (c.parameters.text("view") != "full")
    throw CaseError("view", "a batch is stored packed, and has no views");
  require_size(c, "spoil", 0, c.parameters.count("batch") - 1);
}

const Registration kInverse([] {
  return Operation{
      "inverse",
      "the inverse of a, by LU or, for a batch of positive definite matrices of order 1 to 32, by "
      "Cholesky",
      "LU: residual. Cholesky: 16 + n roundoffs of w_i w_j, with w = abs(X) sqrt(diag A); twice "
      "that for a round trip",
      real_types(),
      {Parameter::choice("method", "ViennaCL's LU, or vclcheck's LDL^T kernel", {"lu", "cholesky"}),
       pivot_parameter().only_with("method", "lu"),
       Parameter::integer("batch", "number of matrices", 1, 1, kMaxElements)
           .only_with("method", "cholesky"),
       Parameter::choice("storage", "array of structs, or struct of arrays", {"aos", "soa"})
           .only_with("method", "cholesky"),
       Parameter::flag("round_trip", "invert twice, and expect the input")
           .only_with("method", "cholesky"),
       Parameter::integer("spoil", "makes this matrix indefinite; the device must report it alone",
                          std::nullopt, 0, kMaxElements)
           .only_with("method", "cholesky")},
      [](const Case& c) {
        Shape shape = Shape::matrix("n", "n");
        shape.batched = by_cholesky(c.parameters);
        return Signature{{{"a", shape, shape.batched ? Needs::Symmetric : Needs::Finite}}, shape};
      },
      [](Setup& setup) {
        by_cholesky(setup.parameters()) ? prepare_cholesky_inverse(setup)
                                        : prepare_lu_inverse(setup);
      },
      refine_inverse};
});

const Registration kSolve([] {
  return Operation{"solve",
                   "the solution of a z = y, or of a Z = b, by LU",
                   "residual",
                   real_types(),
                   {pivot_parameter(), layout_override("b")},
                   linear_system_signature,
                   [](Setup& setup) {
                     const Array& b = setup.input(setup.has("b") ? "b" : "y");
                     EliminationProblem problem = elimination_problem(
                         setup.input("a"), with_probe_column(b), b.extent.cols, pivoting_of(setup));
                     const std::size_t n = b.extent.rows;
                     setup.count_flops(2.0 / 3, n, n, n + 3 * b.extent.cols);
                     setup.send("a", permuted_rows(setup.input("a"), problem.order));
                     setup.update("result", permuted_rows(b, problem.order),
                                  std::move(problem.check));
                     setup.problem().note = problem.note;
                   },
                   {}};
});

/// The largest of norm1((P A - L U) e_j) / (u norm1(|L| |U| e_j)).
double factor_residual(const Array& a, const Array& factors, const WideRow& weights,
                       const Wide& underflow) {
  const std::size_t n = a.extent.rows;
  Array lower = identity(a.type, n);
  Array upper(a.type, a.extent);
  for (std::size_t e = 0; e < n * n; ++e) (e / n > e % n ? lower : upper).set(e, factors[e]);
  const WideMatrix rebuilt = product(lower, upper).value;
  const WideRow errors = row_times(
      WideRow(n, 1), n, [&](auto i, auto j) -> Wide { return abs(rebuilt(i, j) - a(i, j)); });
  Wide worst = 0;
  for (std::size_t j = 0; j < n; ++j) {
    worst = std::max<Wide>(worst,
                           errors[j] / (format_of(a.type).roundoff * weights[j] + underflow * n));
  }
  return static_cast<double>(worst);
}

void prepare_factors(Setup& setup) {
  const Array& given = setup.input("a");
  const std::size_t n = given.extent.rows;
  const EliminationProblem problem = elimination_problem(
      given, with_probe_column(Array(given.type, Extent::matrix(n, 0))), 0, pivoting_of(setup));
  const Array a = permuted_rows(given, problem.order);
  const std::optional<WideMatrix> factors = unpivoted_factors(a);
  const WideMatrix reference = factors.value_or(zeros(n, n));
  const Format format = format_of(a.type);
  const auto score = [a, format, weights = lu_weights(n, reference).columns](
                         const WideMatrix&, const Array& actual, const Arithmetic& arithmetic) {
    const auto ratio_of = [&](const Array& found) {
      const Wide underflow = arithmetic.flushes ? format.smallest_normal : format.smallest;
      return all_finite(found) ? factor_residual(a, found, weights, underflow) : 0;
    };
    const double ratio = ratio_of(actual);
    const std::size_t order = a.extent.rows;
    return Residual::Score{
        ratio, limit_for(ratio, residual_limit(order), order, arithmetic, [&](textbook::Form form) {
          return ratio_of(textbook::factors(a, form));
        })};
  };
  Check check{reference, Residual{residual_limit(n),
                                  format.roundoff * largest_finite(reference) * n, Wide(n), score}};
  check.inconclusive = factors ? problem.check.inconclusive : "elimination meets a zero pivot";
  setup.count_flops(2.0 / 3, n, n, n);
  setup.send("a", a);
  setup.result(a.extent, std::move(check));
}

const Registration kFactors([] {
  return Operation{
      "lu",
      "L and U of a in one matrix, up to order 1200",
      "residual, of each column of P A - L U",
      real_types(),
      {pivot_parameter()},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("n", "n"), Needs::Finite}}, Shape::matrix("n", "n")};
      },
      prepare_factors,
      [](Case& c) { require_size(c, "n", 0, 1200); }};
});

}  // namespace vclcheck::ops::inverse
