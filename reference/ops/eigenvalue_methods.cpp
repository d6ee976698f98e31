#include <fmt/format.h>

#include <algorithm>

#include "protocol/ops/spectral.hpp"
#include "reference/algebra/fourier.hpp"
#include "reference/algebra/sparse_traits.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/algebra/tridiagonal.hpp"
#include "reference/problem.hpp"

// Eigenvalues by other ways than the symmetric QR method. Each is backward stable in norm, so the
// bound is the one that `normwise` derives, plus the stopping threshold that the library declares.
namespace vclcheck::ops::eigenvalue_methods {

using contract::GeneralEigenvalues, contract::kA, contract::kResult, contract::kX, contract::kY,
    contract::TopEigenvalue;

Check with_threshold(Check check, const Wide& threshold) {
  allow_further(check, threshold);
  return check;
}

void prepare_bisection(Setup& setup, const contract::Bisection& /*call*/) {
  const Array& x = setup.send(kX);
  Array y = setup.input(kY);
  y.set(0, 0);
  setup.send(kY, y);
  const Tridiagonal t{widened(x), widened(y)};
  const Wide norm = t.norm();
  const WideMatrix eigenvalues = t.eigenvalues();
  setup.problem().facts = {{kLargestEigenvalue, static_cast<double>(largest_finite(eigenvalues))}};
  // A count of pivots is exact for a matrix within a few roundoffs of each element, at any order.
  Check check = with_threshold(normwise(kResult, eigenvalues, norm, 0, x.type),
                               setup.habits().bisection_threshold * std::max<Wide>(norm, 1));
  check.derive = [](const Outputs& outputs) {
    return sorted_values(widened(outputs.at(kResult)), false);
  };
  check.inconclusive =
      doubt_about_range(largest_finite(t.diagonal) > largest_finite(t.beside) ? x : y);
  setup.result(x.extent, std::move(check));
}

void prepare_top(Setup& setup, const TopEigenvalue& call) {
  constexpr double kMostSteps = 2000;
  const Operand& a = setup.send_sparse(kA, contract::kSparseA);
  const bool is_symmetric = SparseTraits(a).is_symmetric();
  const WideMatrix spectrum =
      is_symmetric ? symmetric_eigenvalues(widened(densified(a))) : zeros(1, 1);
  const Wide norm = largest_finite(spectrum);
  const Wide u = format_of(setup.type()).roundoff;
  const bool by_power = call.method == TopEigenvalue::Method::Power;
  Check check = with_threshold(
      normwise(kResult, one_by_one(by_power ? norm : spectrum(spectrum.size1() - 1, 0)), norm,
               call.n, setup.type()),
      by_power ? Wide(0) : Wide(setup.habits().bisection_threshold * std::max<Wide>(norm, 1)));
  check.inconclusive = is_symmetric ? doubt_about_range(a.values) : "a is not symmetric";
  // The next magnitude fades by its ratio in each step, even if the start has only a roundoff of
  // the first.
  Wide next = norm / 100;
  for (const Wide& value : spectrum.data()) {
    if (abs(value) < norm * (1 - u)) next = std::max<Wide>(next, abs(value));
  }
  const auto steps = static_cast<double>(2 * log(u) / log(next / norm));
  if (by_power && !(steps < kMostSteps) && check.inconclusive.empty())
    check.inconclusive = "the two largest magnitudes are too close for the power iteration";
  Wide gap = norm;
  for (std::size_t i = 1; i < spectrum.size1(); ++i)
    gap = std::min<Wide>(gap, spectrum(i, 0) - spectrum(i - 1, 0));
  setup.problem().facts = {{kLeastGap, norm > 0 ? static_cast<double>(gap / norm) : 0}};
  TopEigenvalue amended = call;
  amended.steps = static_cast<std::size_t>(steps < kMostSteps ? steps + 2 : 2);
  setup.amend(amended);
  setup.scalar_result(std::move(check), setup.type());
}

/// norm(a v - lambda v) / norm(v) for each eigenvalue: a is that close to a matrix that has it.
Array pair_residuals(const WideMatrix& a, const Outputs& outputs) {
  const Array& real = outputs.at(GeneralEigenvalues::kReal);
  const Array& imaginary = outputs.at(GeneralEigenvalues::kImaginary);
  const WideMatrix v = widened(outputs.at(GeneralEigenvalues::kVectors));
  const WideMatrix av = ublas::prod(a, v);
  WideMatrix residuals = zeros(a.size1(), 1);
  for (std::size_t j = 0; j < a.size1(); ++j) {
    const std::size_t other = imaginary[j] == 0 ? j : (imaginary[j] > 0 ? j + 1 : j - 1);
    if (other >= a.size1() || !(imaginary[other] == -imaginary[j] && real[other] == real[j]))
      throw MalformedOutput("an eigenvalue is NaN, or lacks its conjugate");
    Wide squares = 0;
    Wide length = 0;
    for (std::size_t i = 0; i < a.size1(); ++i) {
      const Wide difference = av(i, j) - real[j] * v(i, j) + imaginary[j] * v(i, other);
      squares += difference * difference;
      length += v(i, j) * v(i, j) + (other == j ? Wide(0) : Wide(v(i, other) * v(i, other)));
    }
    residuals(j, 0) = sqrt(squares / length);
  }
  return as_doubles(residuals);
}

Wide power_sum(const Outputs& outputs, unsigned power) {
  const Array& real = outputs.at(GeneralEigenvalues::kReal);
  const Array& imaginary = outputs.at(GeneralEigenvalues::kImaginary);
  Wide sum = 0;
  for (std::size_t i = 0; i < real.extent.rows; ++i) {
    std::pair<Wide, Wide> z{1, 0};
    for (unsigned k = 0; k < power; ++k)
      z = {z.first * real[i] - z.second * imaginary[i],
           z.first * imaginary[i] + z.second * real[i]};
    sum += z.first;
  }
  return sum;
}

// Such eigenvalues may be ill-conditioned, but their residuals and the sums of their powers are
// not: a change E moves trace(A^k) by at most k norm_F(A^(k-1)) norm_F(E), to first order.
void prepare_general(Setup& setup, const GeneralEigenvalues& call) {
  const Array& a = setup.send(kA);
  const std::size_t n = a.extent.rows;
  if (!call.values_only) setup.output(GeneralEigenvalues::kVectors, a.extent);
  setup.plain_output(GeneralEigenvalues::kReal, n, a.type);
  setup.plain_output(GeneralEigenvalues::kImaginary, n, a.type);
  const WideMatrix wide = widened(a);
  const Wide size = euclidean_norm(wide);
  const Format format = format_of(a.type);
  const auto add = [&](std::string name, WideMatrix reference, const Wide& norm,
                       std::function<Array(const Outputs&)> derive) {
    // A deflation may hold the threshold against the sum of all magnitudes, up to n norm_F(A).
    Check check = with_threshold(normwise(std::move(name), std::move(reference), norm, n, a.type),
                                 setup.habits().spectral_threshold * static_cast<double>(n) * norm);
    check.derive = std::move(derive);
    check.scale = [norm](std::size_t) { return norm; };
    if (size > format.highest / 2 || (size > 0 && size < format.smallest_normal / format.roundoff))
      check.inconclusive = "the eigenvalues may leave the range of " + std::string(name_of(a.type));
    setup.check(std::move(check));
  };
  WideMatrix power = ublas::identity_matrix<Wide>(n);
  for (unsigned k = 1; k <= 4; ++k) {
    // Far from normal matrices, the second order counts.
    const Wide slope = k * std::max<Wide>(euclidean_norm(power), pow(size, k - 1) / n);
    power = ublas::prod(power, wide);
    Wide trace = 0;
    for (std::size_t i = 0; i < n; ++i) trace += power(i, i);
    const Wide unit = size > 0 ? Wide(slope * size) : Wide(1);
    add(fmt::format("the relative error of sum(lambda^{})", k), zeros(1, 1), 1,
        [k, trace, unit](const Outputs& outputs) {
          return as_doubles(one_by_one((power_sum(outputs, k) - trace) / unit));
        });
  }
  if (call.values_only) return;
  add("norm(A v - lambda v)", zeros(n, 1), size,
      [wide](const Outputs& outputs) { return pair_residuals(wide, outputs); });
}

const Registration kBisection([] {
  return Operation{"bisection",
                   "the ascending eigenvalues of the symmetric tridiagonal matrix with the "
                   "diagonal x, and y but for its first element beside it; up to order 4096",
                   "16 roundoffs of norm(A), plus the stopping threshold that the library declares",
                   real_types(),
                   {},
                   [](const Case& /*c*/) {
                     Signature signature = on_two_vectors();
                     for (Slot& slot : signature.operands) slot.needs = Needs::Finite;
                     return signature;
                   },
                   prepare_bisection,
                   [](Case& c) { require_size(c, "n", 1, 4096); }};
});

const Registration kTop([] {
  return Operation{
      "top_eigenvalue",
      "one eigenvalue of a sparse symmetric a up to order 512",
      "16 + 4n roundoffs of norm(A); for lanczos, plus the stopping threshold that the library "
      "declares",
      real_types(),
      {Parameter::choice<TopEigenvalue::Method>(
          "method", "power gives the largest magnitude, and lanczos the largest value")},
      [](const Case& /*c*/) {
        return Signature{{{kA, Shape::matrix("n", "n"), Needs::Finite, true}}, Shape::scalar()};
      },
      prepare_top,
      [](Case& c) { require_size(c, "n", 1, 512); }};
});

const Registration kGeneral(
    [] {
      return Operation{
          "general_eigenvalues",
          "the eigenvalues and vectors of any square a up to order 128, by the QR method",
          "each pair's residual, and the sums of the first four powers, as for a change of 16 + 4n "
          "roundoffs of norm_F(A), plus the "
          "stopping threshold that the library declares",
          real_types(),
          {Parameter::flag("values_only", "leaves the vectors unchecked")},
          [](const Case& /*c*/) {
            return Signature{{{kA, Shape::matrix("n", "n"), Needs::Finite}}, std::nullopt};
          },
          prepare_general,
          [](Case& c) { require_size(c, "n", 1, 128); }};
    },
    {GeneralEigenvalues::kReal, GeneralEigenvalues::kImaginary, GeneralEigenvalues::kVectors});

}  // namespace vclcheck::ops::eigenvalue_methods
