#include <fmt/format.h>

#include <memory>

#include "reference/algebra/fourier.hpp"
#include "reference/algebra/krylov.hpp"
#include "reference/algebra/preconditioner.hpp"
#include "reference/algebra/product.hpp"
#include "reference/problem.hpp"

// A solver's own claim counts for nothing: the true residual is computed in Wide. What can be
// expected of it is taken from the same method on the host in the case's precision, because a
// preconditioned method stops on another norm, and rounding sets a floor of some u norm(|A| |x|).
// The limit is statistical. Krylov methods correct their own faults given time, so the device gets
// only three times the host's iterations, and a restart's worth more.
namespace vclcheck::ops::iterative {

/// A lower estimate of norm2(inverse of A), from one step of inverse iteration after x.
Wide inverse_norm(const Operand& a, const Array& b, const WideMatrix& x, KrylovSettings settings) {
  const Wide length = euclidean_norm(x);
  if (!(length > 0)) return 0;
  settings.residual = 1e-2;
  const KrylovResult next =
      solve_iteratively(a, rounded(x / length, b.type, b.extent), settings, true);
  return std::max<Wide>(length / euclidean_norm(widened(b)),
                        next.converged ? euclidean_norm(next.x) : 0);
}

std::string doubt_about_method(const contract::Iterative& call, const SparseTraits& traits) {
  const bool is_dominant = traits.off_diagonal_share <= 1 && traits.least_diagonal > 0;
  if (call.method == KrylovSettings::Method::MixedCg && !(is_dominant && traits.is_symmetric()))
    return "float is only known to suffice for a symmetric matrix with a dominant positive "
           "diagonal";
  return doubt_about(call.preconditioner, traits);
}

void prepare(Setup& setup, const contract::Iterative& call) {
  setup.send_sparse(contract::kA, contract::kSparseA);
  const std::shared_ptr<const Operand> a = setup.shared(contract::kA);
  const Array& y = setup.send(contract::kY);
  const Wide u = format_of(y.type).roundoff;
  const SparseTraits traits(*a);
  const std::string doubt = doubt_about_method(call, traits);
  KrylovSettings settings = call;
  if (!doubt.empty()) settings.preconditioner = Preconditioner::None;
  const KrylovResult host = solve_iteratively(*a, y, settings, false);
  settings.residual = 1e-17;
  settings.iterations = 10 * host.iterations + 100;
  const KrylovResult precise = host.converged ? solve_iteratively(*a, y, settings, true) : host;
  const WideMatrix& x = isfinite(euclidean_norm(precise.x)) ? precise.x : host.x;

  const auto residual_of = [a, b = widened(y)](const WideMatrix& z) {
    return euclidean_norm(b - sparse_product(*a, z).value);
  };
  const Wide size = euclidean_norm(widened(y));
  const Wide unit = std::max<Wide>(call.residual * size, residual_of(host.x)) +
                    2 * u * euclidean_norm(sparse_product(*a, x).magnitude);
  setup.problem().facts = {
      {kHostIterations, static_cast<double>(host.iterations)},
      {kIterationsPerRow,
       static_cast<double>(host.iterations) / static_cast<double>(y.extent.rows)},
      {kFirstProduct, host.first_product},
      {kLeastStepShare, host.least_step_share},
      {kLastStepGain, static_cast<double>(residual_of(host.before_last_step) / unit)},
      {kLastStepShare,
       static_cast<double>(residual_of(host.x) / residual_of(host.before_last_step))}};
  constexpr double kLimit = 8;
  const Format format = format_of(y.type);
  const auto score = [=](const WideMatrix&, const Array& actual, const Arithmetic& arithmetic) {
    const Wide underflow = arithmetic.flushes ? format.smallest_normal : format.smallest;
    return Residual::Score{static_cast<double>(residual_of(widened(actual)) / (unit + underflow)),
                           Limit::of(kLimit).in(arithmetic)};
  };
  const Wide error = host.converged ? Wide(unit * inverse_norm(*a, y, x, settings)) : Wide(0);
  Check check{host.converged ? x : zeros(x.size1(), 1), Residual{kLimit, error, 1, score}};
  check.scale = [length = euclidean_norm(x)](std::size_t) { return length; };
  contract::Iterative budgeted = call;
  budgeted.iterations = 3 * host.iterations + call.restart;
  budgeted.levels = traits.levels;
  setup.amend(budgeted);
  check.on_failure = fmt::format(
      "the solver was allowed {} iterations, where the same method on the host needs {}",
      budgeted.iterations, host.iterations);
  // Plain GMRES mixes all elements, so it is stable only in the norms.
  const bool is_plain_gmres =
      call.method == KrylovSettings::Method::Gmres && call.preconditioner == Preconditioner::None;
  const Wide normwise_floor =
      is_plain_gmres ? Wide(u * traits.largest_row_sum * euclidean_norm(x)) : Wide(0);
  if (!doubt.empty()) {
    check.inconclusive = doubt;
  } else if (!host.converged) {
    check.inconclusive = fmt::format(
        "the same method does not converge on the host within {} iterations", call.iterations);
  } else if (call.method == KrylovSettings::Method::Cg &&
             (host.is_indefinite || traits.asymmetry > sqrt(u) * traits.largest_row_sum)) {
    // The host then converged by luck, which another arrangement of the method need not share.
    check.inconclusive = "CG needs a symmetric definite matrix";
  } else if (call.method == KrylovSettings::Method::Bicgstab &&
             host.iterations > 2 * y.extent.rows + 4) {
    // Its iterates then grow by chance, and what it can reach is some roundoffs of the largest.
    check.inconclusive = "rounding steers BiCGStab, which needs far more steps than the order";
  } else if (largest_finite(x) > format.highest / 2) {
    check.inconclusive = fmt::format("the solution may overflow {}", name_of(y.type));
  } else if (size > 0 && !(2 * kLimit * std::max(unit, normwise_floor) < size)) {
    check.inconclusive = fmt::format(
        "the residual that {} can reach is as large as the right-hand side", name_of(y.type));
  }
  setup.result(y.extent, std::move(check));
}

// Without a preconditioner, each method has one sequence of iterates, however it is arranged. While
// the residual has not fallen far, each step of an arrangement differs from it by some roundoffs of
// its largest element, over the share of the residual that is left. The limit is statistical.
void prepare_steps(Setup& setup, const contract::Iterative& call) {
  const Operand& a = setup.send_sparse(contract::kA, contract::kSparseA);
  const Array& y = setup.send(contract::kY);
  KrylovSettings settings = call;
  settings.iterations = settings.restart = setup.parameters().count("steps");
  setup.amend(settings);
  const WideMatrix x = solve_iteratively(a, y, settings, true).x;
  const WideMatrix host = solve_iteratively(a, y, settings, false).x;
  const Wide u = format_of(y.type).roundoff;
  const Wide left =
      euclidean_norm(widened(y) - sparse_product(a, x).value) / euclidean_norm(widened(y));
  // With classical Gram-Schmidt, each step also inherits the errors of all before it.
  const std::size_t steps = settings.iterations * (settings.iterations + 1) / 2;
  // Its inner products have n terms, and summed in sequence their error grows as the root of n.
  const Wide length = call.method == KrylovSettings::Method::Gmres
                          ? std::max<Wide>(1, sqrt(Wide(y.extent.rows)) / 32)
                          : Wide(1);
  Check check =
      within(x, 64, largest_finite(host - x) + 2 * u * largest_finite(x) * steps * length / left);
  const SparseTraits traits(a);
  check.inconclusive =
      doubt_about_range(a.values).empty() ? doubt_about_range(y) : doubt_about_range(a.values);
  if (!(traits.off_diagonal_share <= 1 && traits.is_symmetric() &&
        100 * traits.least_diagonal > traits.largest_diagonal)) {
    check.inconclusive =
        "the iterates are only known to be stable for a symmetric matrix with an even, dominant "
        "diagonal";
  } else if (!(left > 5e-3 && isfinite(euclidean_norm(host)))) {
    check.inconclusive = "the method has all but converged, where its arrangements differ";
  }
  setup.result(y.extent, std::move(check));
}

Signature system_signature(const Case& /*c*/) {
  return {{{"a", Shape::matrix("n", "n"), Needs::Finite, true},
           {"y", Shape::vector("n"), Needs::Finite}},
          Shape::vector("n")};
}

Parameter format_parameter() {
  return Parameter::choice("format", "how a is stored", {"csr", "coo", "ell", "sliced_ell", "hyb"});
}

void refine(Case& c) {
  refine_preconditioner(c);
  c.parameters.values.emplace("residual", c.type == ScalarType::F32 ? 1e-4 : 1e-10);
  const auto call = contract::read<KrylovSettings>(c.parameters);
  if (call.method == KrylovSettings::Method::MixedCg && call.preconditioner != Preconditioner::None)
    throw CaseError("preconditioner", "mixed_cg takes none");
  if (call.method == KrylovSettings::Method::Cg && call.preconditioner == Preconditioner::Spai)
    throw CaseError("preconditioner", "cg needs a symmetric one");
}

const Registration kIterative([] {
  std::vector<Parameter> parameters = preconditioner_parameters();
  parameters.insert(parameters.begin(),
                    Parameter::choice<KrylovSettings::Method>("method", "the Krylov method"));
  parameters.insert(
      parameters.end(),
      {Parameter::real("residual",
                       "relative residual to stop at; 1e-4 in f32 and 1e-10 in f64 if not given",
                       std::nullopt, 1e-16, 1e-2)
           .as(Parameter::Role::Choice),
       Parameter::integer("iterations", "the most that the host may need", 1000, 1, 1e5),
       Parameter::integer("restart", "Krylov dimension", 20, 1, 100)
           .only_with("method", KrylovSettings::Method::Gmres),
       format_parameter()});
  return Operation{"iterative",
                   "the solution of a z = y for sparse a",
                   "true residual within 8 times what the same method reaches on the host",
                   real_types(),
                   parameters,
                   system_signature,
                   prepare,
                   refine}
      .with_effort(effort_with_preconditioner);
});

const Registration kSteps([] {
  return Operation{
      "krylov_steps",
      "the iterate for a z = y after a few steps from zero, for sparse symmetric a",
      "64 times the error of the textbook method on the host, plus 64 s (s + 1) roundoffs of "
      "the largest element after s steps, over the share of the residual that is left; for gmres "
      "above order 1024, times sqrt(n) / 32",
      real_types(),
      {Parameter::choice("method", "the Krylov method", {"cg", "bicgstab", "gmres"}),
       Parameter::integer("steps", "how many", 2, 1, 30), format_parameter()},
      system_signature,
      prepare_steps,
      [](Case& c) { require_size(c, "n", 1, kMaxSparseOrder); }};
});

}  // namespace vclcheck::ops::iterative
