#include "protocol/ops/solvers.hpp"
#include "reference/algebra/cholesky_inverse.hpp"
#include "reference/algebra/definite.hpp"
#include "reference/algebra/indefinite.hpp"
#include "reference/algebra/product_check.hpp"
#include "reference/algebra/systems.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/ops/pivot.hpp"

// Inverses and linear systems. The bounds are derived in algebra/residual.hpp,
// algebra/indefinite.hpp and algebra/cholesky_inverse.cpp.
namespace vclcheck::ops::inverse {

using contract::kA, contract::kB, contract::kResult, contract::kY;
using Method = contract::Solve::Method;

bool by_cholesky(const Case& c) {
  return contract::read<contract::Solve>(c.parameters).method == Method::Cholesky;
}

Parameter half_parameter() {
  return Parameter::choice<contract::Half>("triangle", "the half of a that is read")
      .only_with("method", Method::Indefinite);
}

Parameter hermitian_parameter() {
  return Parameter::flag("hermitian", "the other half is its conjugate, and the diagonal is real")
      .only_with("method", Method::Indefinite);
}

/// Gives the whole matrix.
Array send_half(Setup& setup, const contract::Factoring& call) {
  const Array a = as_sent(setup.input(kA), call);
  setup.send(kA, a);
  return completed(a, call);
}

/// For a library that does not pivot. It inverts P A, which permutes the inverse's columns.
void prepare_ordered_inverse(Setup& setup) {
  const Array& a = setup.input(kA);
  const std::size_t n = a.extent.rows;
  EliminationProblem problem = elimination_problem(a, identity(a.type, n), n, pivoting_of(setup));
  std::vector<std::size_t> position(n);
  for (std::size_t i = 0; i < n; ++i) position[problem.order[i]] = i;
  problem.check.derive = [position, n](const Outputs& outputs) {
    return gather(outputs.at(kResult), Extent::matrix(n, n),
                  [&](auto i, auto j) { return i * n + position[j]; });
  };
  setup.send(kA, permuted_rows(a, problem.order));
  setup.result(a.extent, std::move(problem.check));
  setup.problem().note = problem.note;
}

void prepare_inverse(Setup& setup, const contract::Inverse& call) {
  const std::size_t n = setup.input(kA).extent.cols;
  setup.count_flops(2.0 / 3 + 2, call.batch * n, n, n);
  if (call.method == Method::Indefinite) {
    const Array whole = send_half(setup, call);
    return setup.result(whole.extent, indefinite_inverse_check(whole));
  }
  if (call.batch == 1 && needs_ordered_rows(setup)) return prepare_ordered_inverse(setup);
  const Array& a = setup.send(kA);
  if (call.batch == 1)
    return setup.result(a.extent, allowing_for_symmetry(inverse_check(a), setup.shared_input(kA)));
  std::vector<Check> checks(call.batch);
  fast::parallel_ranges(call.batch, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t b = begin; b < end; ++b) {
      const auto one = std::make_shared<const Array>(matrix_of(a, b, call.batch));
      checks[b] = allowing_for_symmetry(inverse_check(*one), one);
    }
  });
  setup.result(a.extent, stacked_checks(std::move(checks)));
}

void refine_inverse(Case& c) {
  if (contract::read<contract::Factoring>(c.parameters).method == Method::Indefinite) {
    require_size(c, "batch", 1, 1);
    require_size(c, "n", 1, 1200);
  }
  if (!by_cholesky(c)) return;
  if (is_complex(c.type))
    throw CaseError("method", "complex matrices are not inverted by cholesky");
  require_size(c, "n", 1, 512);
  if (c.parameters.text("view") != "full" || wish_of(c.parameters, 0).odd_lead)
    throw CaseError("view", "a batch is stored packed, and has no views or padding");
  require_size(c, "spoil", 0, c.parameters.count("batch") - 1);
}

const Registration kInverse(
    [] {
      Parameter batch = batch_parameter().only_with("method", Method::Cholesky);
      batch.only_in_sweeps = true;
      return Operation{
          "inverse",
          "the inverse of a or of each matrix of a batch, by LU, by Cholesky if they are positive "
          "definite, or as a symmetric indefinite one",
          "LU: residual, on either side. Cholesky: 16 + n roundoffs of w_i w_j, with w = abs(X) "
          "sqrt(diag A); twice that for a round trip. Indefinite: 16 + n roundoffs of cond(A) "
          "max(abs(X))",
          with_complex(),
          {Parameter::choice<Method>("method", "the factors").with_general_default(),
           pivot_parameter().only_with("method", Method::Lu), batch,
           Parameter::choice<contract::CholeskyInverse::Storage>(
               "storage", "array of structs, or struct of arrays")
               .only_with("method", Method::Cholesky),
           Parameter::flag("round_trip", "invert twice, and expect the input")
               .only_with("method", Method::Cholesky),
           Parameter::integer("spoil",
                              "makes this matrix indefinite; the device must report it alone",
                              std::nullopt, 0, kMaxElements)
               .only_with("method", Method::Cholesky),
           symmetrize_parameter(), half_parameter(), hermitian_parameter()},
          [](const Case& c) {
            Shape shape = Shape::matrix("n", "n");
            shape.leading = {"batch"};
            return Signature{{{kA, shape, by_cholesky(c) ? Needs::Symmetric : Needs::Finite}},
                             shape,
                             std::nullopt,
                             by_cholesky(c)};
          },
          {prepare_inverse, by_cholesky, prepare_cholesky_inverse},
          refine_inverse};
    },
    {contract::CholeskyInverse::kIndefinite});

void prepare_solve(Setup& setup, const contract::Solve& call) {
  const Array& a = setup.input(kA);
  const Array& b = setup.input(call.on_matrix ? kB : kY);
  const std::size_t n = b.extent.rows;
  const bool cholesky = call.method == Method::Cholesky;
  setup.count_flops(1.0 / 3, n, n, (cholesky ? n : 2 * n) + 6 * b.extent.cols);
  if (call.method == Method::Indefinite) {
    auto [solution, residual] = indefinite_solution_checks(send_half(setup, call), b);
    setup.update(kResult, b, std::move(solution));
    return setup.check(std::move(residual));
  }
  if (!cholesky && needs_ordered_rows(setup)) {
    EliminationProblem problem =
        elimination_problem(a, with_probe_column(b), b.extent.cols, pivoting_of(setup));
    setup.send(kA, permuted_rows(a, problem.order));
    setup.update(kResult, permuted_rows(b, problem.order), std::move(problem.check));
    setup.problem().note = problem.note;
    return;
  }
  // Cholesky's factors are those of an elimination without pivoting, scaled.
  Check check = solution_check(setup.send(kA), b, cholesky ? Pivoting::None : Pivoting::Host);
  if (cholesky && definiteness(a, residual_limit(n)) != Definite::Yes)
    check.inconclusive = "the matrix is not positive definite, or only within rounding";
  if (!cholesky) check = allowing_for_symmetry(std::move(check), setup.shared_input(kA));
  setup.update(kResult, b, std::move(check));
}

const Registration kSolve([] {
  return Operation{
      "solve",
      "the solution of a z = y, or of a Z = b",
      "residual. Indefinite: a residual within 16 + n roundoffs of norm(A) max(abs(z))",
      with_complex(),
      {Parameter::choice<Method>("method", "the factors; all but lu up to order 1200")
           .with_general_default(),
       pivot_parameter().only_with("method", Method::Lu), layout_override("b", kResult),
       symmetrize_parameter(), half_parameter(), hermitian_parameter()},
      [](const Case& c) {
        Signature signature = linear_system_signature(c);
        if (by_cholesky(c)) signature.operands.front().needs = Needs::Symmetric;
        return signature;
      },
      prepare_solve,
      [](Case& c) {
        const Method method = contract::read<contract::Factoring>(c.parameters).method;
        if (method != Method::Lu) require_size(c, "n", method == Method::Indefinite ? 1 : 0, 1200);
      }};
});

void prepare_triangular(Setup& setup, const contract::TriangularSolve& call) {
  const Array t = triangle_of(applied(call.op_a, setup.send(kA)), call.triangle);
  const Array& b = setup.input(call.on_matrix ? kB : kY);
  // Rounding alpha b costs one of the roundoffs that the limit allows.
  Array scaled = b;
  for (std::size_t e = 0; call.alpha != 1.0 && e < b.extent.count(); ++e)
    set_element(scaled, e, WideScalar::of(call.alpha) * WideScalar::at(b, e));
  const bool in_range = all_finite(scaled);
  if (!in_range) scaled = b;
  const bool lower = contract::is_lower(call.triangle);
  Check check =
      call.side == contract::Side::Left
          ? triangular_check(t, lower, scaled)
          : transposed_check(triangular_check(transposed(t), !lower, transposed(scaled)), t.type);
  if (!in_range) check.inconclusive = "alpha b is not finite";
  setup.count_flops(1, t.extent.rows, b.extent.rows, b.extent.cols);
  setup.update(kResult, b, std::move(check));
}

const Registration kTriangular([] {
  return Operation{
      "triangular_solve",
      "the solution of T z = y, of T Z = alpha b or of Z T = alpha b, where T is a triangle of "
      "op(a)",
      "residual",
      with_complex(),
      {Parameter::choice<contract::Triangle>("triangle", "the part of op(a) that is used"),
       transpose_parameter("a"), layout_override("b", kResult), conjugate_parameter("a"),
       Parameter::choice<contract::Side>("side", "on which T stands; on the right, b is k x n"),
       Parameter::scalar("alpha", "factor of b", 1)},
      [](const Case& c) {
        Signature signature = linear_system_signature(c);
        if (c.has(kB) && c.parameters.text("side") == "right")
          signature.result = signature.operands.back().shape = Shape::matrix("k", "n");
        return signature;
      },
      prepare_triangular,
      [](Case& c) {
        if (!c.has(kB) &&
            (c.parameters.text("side") != "left" || c.parameters.scalar("alpha") != 1.0))
          throw CaseError(kY, "a vector takes neither a side nor alpha; give b in its place");
      }};
});

}  // namespace vclcheck::ops::inverse
