#include <algorithm>

#include <boost/numeric/ublas/matrix_proxy.hpp>

#include "protocol/ops/spectral.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/problem.hpp"

// Eigenvalues and SVD. Their factors are not unique, so they are multiplied back together and
// tested for orthogonality, with the bound that `normwise` derives. A complex matrix is taken as
// the real one of twice the size, which has each of its eigenvalues and singular values twice.
namespace vclcheck::ops::decompositions {

using contract::Eigenvalues, contract::kA, contract::Svd;

constexpr std::size_t kLargestOrder = 512;
constexpr const char* kBound =
    "product of the factors, orthogonality and spectrum within 16 + 4n roundoffs of norm(A), where "
    "a complex n counts twice; "
    "plus the stopping threshold that the library declares; for the "
    "product of svd, plus 10 roundoffs in f32 and 100 in f64; for the vectors of syevr, plus 1000 "
    "n";

void refine(Case& c) {
  require_size(c, "m", 1, kLargestOrder);
  require_size(c, "n", 1, kLargestOrder);
}

template <typename Routine>
Parameter routine_parameter() {
  return Parameter::choice<Routine>("routine", "the driver of LAPACK or cuSOLVER")
      .with_general_default();
}

std::function<Array(const Outputs&)> real_form_of(contract::Role name) {
  return [name](const Outputs& outputs) { return acting_on_columns(outputs.at(name)); };
}

WideMatrix each_once(const WideMatrix& spectrum, std::size_t parts) {
  return ublas::subslice(spectrum, 0, static_cast<std::ptrdiff_t>(parts), spectrum.size1() / parts,
                         0, 1, 1);
}

/// An iteration takes a small off-diagonal element for zero, which perturbs the matrix by as much.
Check iterated(Setup& setup, std::string name, WideMatrix reference, const Wide& norm,
               std::size_t n) {
  Check check = normwise(std::move(name), std::move(reference), norm, n, setup.type());
  allow_further(check, setup.habits().spectral_threshold * norm);
  if (norm > format_of(setup.type()).highest / 2)
    check.inconclusive = "the norm of a may overflow " + std::string(name_of(setup.type()));
  return check;
}

/// A Jacobi method turns each vector `order` times in every sweep, and takes some ten sweeps where
/// the other methods take one pass. `size` is what the check's values are measured against.
Check after_sweeps(Check check, bool is_by_rotations, std::size_t order, const Wide& size) {
  constexpr double kFurtherRoundoffs = 4 * 9;
  const Wide u = format_of(check.derived_from.value()).roundoff;
  if (is_by_rotations)
    allow_further(check, kFurtherRoundoffs * static_cast<double>(order) * u * size);
  return check;
}

/// left middle right^H, where `middle` is real and of about the size `norm`.
Array multiplied_back(const Array& left, const Array& middle, const Array& right,
                      const Wide& norm) {
  const std::size_t parts = components_in(left.type);
  Array blocks(middle.type, Extent::matrix(middle.extent.rows * parts, middle.extent.cols * parts));
  for (std::size_t i = 0; i < blocks.extent.rows; ++i) {
    for (std::size_t j = i % parts; j < blocks.extent.cols; j += parts)
      blocks.set(i * blocks.extent.cols + j, middle(i / parts, j / parts));
  }
  // The first product is rounded to double, where it must not underflow.
  const Wide scale = norm > 0 ? norm : Wide(1);
  const Array half = as_doubles(product(acting_on_columns(left), blocks).value / scale);
  const Array turned = in_type(transposed(acting_on_columns(right)), ScalarType::F64);
  return as_doubles(product(half, turned).value * scale);
}

/// Code that is told its half, or is one of LAPACK's drivers, must not read the other.
Array with_one_half(Array a, const Eigenvalues& call) {
  const bool lower = call.half == contract::Half::Lower;
  if (lower && call.routine == Eigenvalues::Routine::Any) return a;
  const std::size_t n = a.extent.rows;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) set_element(a, lower ? j * n + i : i * n + j, {0});
  }
  return a;
}

// An eigenvalue or singular value moves by no more than the matrix does in norm (Weyl).
void prepare_eigenvalues(Setup& setup, const Eigenvalues& call) {
  const Array& a = setup.input(kA);
  setup.send(kA, with_one_half(a, call));
  const WideMatrix wide = widened(acting_on_columns(a));
  const std::size_t n = wide.size1();
  if (!call.values_only) setup.output(Eigenvalues::kVectors, a.extent);
  setup.plain_output(Eigenvalues::kValues, a.extent.rows, component_of(a.type));
  const WideMatrix spectrum = each_once(symmetric_eigenvalues(wide), components_in(a.type));
  const Wide norm = largest_finite(spectrum);
  const auto add = [&](Check check, const Wide& size) {
    setup.check(
        after_sweeps(std::move(check), call.routine == Eigenvalues::Routine::Syevj, n, size));
  };
  Check values = iterated(setup, "eigenvalues", spectrum, norm, n);
  values.derive = [](const Outputs& outputs) {
    return sorted_values(widened(outputs.at(Eigenvalues::kValues)), false);
  };
  add(std::move(values), norm);
  if (call.values_only) return;
  Check rebuilt = iterated(setup, "(V D V^T)", wide, norm, n);
  rebuilt.derive = [norm](const Outputs& outputs) {
    const Array& found = outputs.at(Eigenvalues::kValues);
    const Array& v = outputs.at(Eigenvalues::kVectors);
    Array d(found.type, v.extent);
    for (std::size_t i = 0; i < v.extent.rows; ++i) d.set(i * (v.extent.rows + 1), found[i]);
    return multiplied_back(v, d, v, norm);
  };
  Check orthogonal = orthogonality("V", n, n, a.type, real_form_of(Eigenvalues::kVectors));
  if (call.routine == Eigenvalues::Routine::Syevr) {
    // It computes each vector alone, with an error of n roundoffs over a relative gap that it lets
    // fall to 1/1000 (Dhillon and Parlett, Orthogonal eigenvectors and relative gaps, 2004).
    const Wide error = 1000 * static_cast<double>(a.extent.rows) * format_of(a.type).roundoff;
    allow_further(rebuilt, error * norm);
    allow_further(orthogonal, error);
  } else if (call.routine == Eigenvalues::Routine::Any) {
    orthogonal.on_failure =
        "if these come from LAPACK's syevr, as in SciPy's eigh, give routine = \"syevr\"";
  }
  add(std::move(rebuilt), norm);
  add(std::move(orthogonal), 1);
}

void prepare_svd(Setup& setup, const Svd& call) {
  const Array& a = setup.send(kA);
  const auto [m, n, is_matrix] = a.extent;
  const std::size_t parts = components_in(a.type);
  const std::size_t longer = std::max(m, n) * parts;
  const Extent middle = call.vectors == Svd::Vectors::Full
                            ? a.extent
                            : Extent::matrix(std::min(m, n), std::min(m, n));
  setup.output(Svd::kSigma, middle, Poison::NotANumber, component_of(a.type));
  const WideMatrix wide = widened(acting_on_columns(a));
  const WideMatrix spectrum = each_once(singular_values(wide), parts);
  const Wide norm = spectrum(0, 0);
  const auto add = [&](Check check, const Wide& size) {
    const bool by_rotations =
        call.routine == Svd::Routine::Gesvj || call.routine == Svd::Routine::Gesvdj;
    setup.check(after_sweeps(std::move(check), by_rotations, spectrum.size1() * parts, size));
  };
  Check values = iterated(setup, "singular_values", spectrum, norm, longer);
  values.derive = [count = spectrum.size1()](const Outputs& outputs) {
    WideMatrix diagonal(count, 1);
    for (std::size_t i = 0; i < count; ++i) diagonal(i, 0) = outputs.at(Svd::kSigma)(i, i);
    return sorted_values(diagonal, true);
  };
  add(std::move(values), norm);
  if (call.vectors == Svd::Vectors::None) return;

  setup.output(Svd::kLeft, Extent::matrix(m, middle.rows));
  setup.output(Svd::kRight, Extent::matrix(n, middle.cols));
  Check rebuilt = iterated(setup, "(U S V^T)", wide, norm, longer);
  // The usual iteration, by Demmel and Kahan, drops elements of up to u^(-1/8) roundoffs, or 10.
  const Format format = format_of(a.type);
  const Wide dropped = (component_of(a.type) == ScalarType::F64 ? 100 : 10) * format.roundoff;
  const auto& rule = std::get<Bounded>(rebuilt.rule);
  const Wide allowed = rule.unit(0) * rule.limit.nearest;
  allow_further(rebuilt, dropped * norm);
  // gesvj promises left vectors only for the values that it finds above the underflow threshold.
  if (call.routine == Svd::Routine::Gesvj)
    allow_further(rebuilt, format.smallest_normal * spectrum.size1());
  rebuilt.derive = [norm](const Outputs& outputs) {
    return multiplied_back(outputs.at(Svd::kLeft), outputs.at(Svd::kSigma), outputs.at(Svd::kRight),
                           norm);
  };
  add(std::move(rebuilt), norm);
  std::size_t promised = middle.rows;
  while (call.routine == Svd::Routine::Gesvj && promised > 0 &&
         !(promised <= spectrum.size1() &&
           spectrum(promised - 1, 0) > allowed + format.smallest_normal))
    --promised;
  if (promised > 0)
    add(orthogonality("U", promised * parts, m * parts, a.type, real_form_of(Svd::kLeft)), 1);
  add(orthogonality("V", middle.cols * parts, n * parts, a.type, real_form_of(Svd::kRight)), 1);
}

void refine_svd(Case& c) {
  constexpr std::size_t kLongestSide = 8192;
  constexpr std::size_t kWidestLongOne = 128;
  const std::size_t m = c.parameters.count("m");
  const std::size_t n = c.parameters.count("n");
  const bool may_be_long = contract::read<Svd>(c.parameters).vectors != Svd::Vectors::Full &&
                           std::min(m, n) <= kWidestLongOne;
  for (const char* side : {"m", "n"})
    require_size(c, side, 1, may_be_long ? kLongestSide : kLargestOrder);
  derive(c, "rank", contract::value_of(std::min(m, n)));
  derive(c, "wide", n > m);
}

const Registration kEigenvalues(
    [] {
      return Operation{
          "eigenvalues",
          "the ascending eigenvalues of a symmetric or Hermitian a up to order 512; the vectors "
          "are "
          "checked too",
          kBound,
          with_complex(),
          {symmetrize_parameter(), routine_parameter<Eigenvalues::Routine>(),
           Parameter::choice<contract::Half>("triangle", "the half that is read")
               .with_general_default(),
           Parameter::flag("values_only", "asks for no vectors").with_general_default()},
          [](const Case& c) {
            return Signature{{{"a", Shape::matrix("n", "n"), Needs::Symmetric}},
                             Shape::vector("n"),
                             component_of(c.type)};
          },
          prepare_eigenvalues,
          refine};
    },
    {Eigenvalues::kValues, Eigenvalues::kVectors});

const Registration kSvd(
    [] {
      return Operation{
          "svd",
          "the descending singular values of a, with up to 512 rows and columns; the vectors are "
          "checked too",
          kBound,
          with_complex(),
          {routine_parameter<Svd::Routine>(),
           Parameter::choice<Svd::Vectors>(
               "vectors",
               "thin asks for only as many as the shorter side has. "
               "Unless they are full, a may have up to 8192 by 128 elements")
               .with_general_default()},
          [](const Case& c) {
            return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}},
                             Shape::vector("rank"),
                             component_of(c.type)};
          },
          prepare_svd,
          refine_svd};
    },
    {Svd::kSigma, Svd::kLeft, Svd::kRight});

}  // namespace vclcheck::ops::decompositions
