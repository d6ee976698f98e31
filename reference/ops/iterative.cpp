#include <fmt/format.h>

#include <memory>

#include "reference/algebra/krylov.hpp"
#include "reference/algebra/product.hpp"
#include "reference/problem.hpp"

// A solver's own claim counts for nothing: the true residual is computed in Wide. What can be
// expected of it is taken from the same method on the host in the case's precision, because a
// preconditioned method stops on another norm, and rounding sets a floor of some u norm(|A| |x|).
// The limit is statistical. Krylov methods correct their own faults given time, so the device gets
// only three times the host's iterations, and a restart's worth more.
namespace vclcheck::ops::iterative {

Wide length_of(const WideMatrix& vector) {
  Wide squares = 0;
  for (const Wide& value : vector.data()) squares += value * value;
  return sqrt(squares);
}

/// A lower estimate of norm2(inverse of A), from one step of inverse iteration after x.
Wide inverse_norm(const Operand& a, const Array& b, const WideMatrix& x, KrylovSettings settings) {
  const Wide length = length_of(x);
  if (!(length > 0)) return 0;
  settings.residual = 1e-2;
  const KrylovResult next =
      solve_iteratively(a, rounded(x / length, b.type, b.extent), settings, true);
  return std::max<Wide>(length / length_of(widened(b)), next.converged ? length_of(next.x) : 0);
}

void prepare(Setup& setup, const contract::Iterative& call) {
  setup.send_sparse(contract::kA, contract::kSparseA);
  const std::shared_ptr<const Operand> a = setup.shared(contract::kA);
  const Array& y = setup.send(contract::kY);
  const Wide u = format_of(y.type).roundoff;
  KrylovSettings settings = call;
  const KrylovResult host = solve_iteratively(*a, y, settings, false);
  settings.residual = 1e-17;
  settings.iterations = 10 * host.iterations + 100;
  const KrylovResult precise = host.converged ? solve_iteratively(*a, y, settings, true) : host;
  const WideMatrix& x = isfinite(length_of(precise.x)) ? precise.x : host.x;

  const auto residual_of = [a, b = widened(y)](const WideMatrix& z) {
    return length_of(b - sparse_product(*a, z).value);
  };
  const Wide size = length_of(widened(y));
  const Wide unit = std::max<Wide>(call.residual * size, residual_of(host.x)) +
                    2 * u * length_of(sparse_product(*a, x).magnitude);
  constexpr double kLimit = 8;
  const Format format = format_of(y.type);
  const auto score = [=](const WideMatrix&, const Array& actual, const Arithmetic& arithmetic) {
    const Wide underflow = arithmetic.flushes ? format.smallest_normal : format.smallest;
    return Residual::Score{static_cast<double>(residual_of(widened(actual)) / (unit + underflow)),
                           Limit::of(kLimit).in(arithmetic)};
  };
  const Wide error = host.converged ? Wide(unit * inverse_norm(*a, y, x, settings)) : Wide(0);
  Check check{host.converged ? x : zeros(x.size1(), 1), Residual{kLimit, error, 1, score}};
  check.scale = [length = length_of(x)](std::size_t) { return length; };
  contract::Iterative budgeted = call;
  budgeted.iterations = 3 * host.iterations + call.restart;
  setup.amend(budgeted);
  check.on_failure = fmt::format(
      "the solver was allowed {} iterations, where the same method on the host needs {}",
      budgeted.iterations, host.iterations);
  if (!host.converged) {
    check.inconclusive = fmt::format(
        "the same method does not converge on the host within {} iterations", call.iterations);
  } else if (size > 0 && !(2 * kLimit * unit < size)) {
    check.inconclusive = fmt::format(
        "the residual that {} can reach is as large as the right-hand side", name_of(y.type));
  }
  setup.result(y.extent, std::move(check));
}

const Registration kRegistration([] {
  return Operation{
      "iterative",
      "the solution of a z = y for sparse a",
      "true residual within 8 times what the same method reaches on the host",
      real_types(),
      {Parameter::choice<KrylovSettings::Method>("method", "the Krylov method"),
       Parameter::choice<KrylovSettings::Preconditioner>("preconditioner", "from the left"),
       Parameter::real("residual",
                       "relative residual to stop at; 1e-4 in f32 and 1e-10 in f64 if not given",
                       std::nullopt, 1e-16, 1e-2)
           .as(Parameter::Role::Choice),
       Parameter::integer("iterations", "the most that the host may need", 1000, 1, 1e5),
       Parameter::integer("restart", "Krylov dimension", 20, 1, 100)
           .only_with("method", KrylovSettings::Method::Gmres)},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("n", "n"), Needs::Finite, true},
                          {"y", Shape::vector("n"), Needs::Finite}},
                         Shape::vector("n")};
      },
      prepare,
      [](Case& c) {
        require_size(c, "n", 1, kMaxSparseOrder);
        c.parameters.values.emplace("residual", c.type == ScalarType::F32 ? 1e-4 : 1e-10);
      }};
});

}  // namespace vclcheck::ops::iterative
