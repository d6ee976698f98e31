#include <algorithm>

#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/vector.hpp>

#include "protocol/ops/spectral.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/problem.hpp"

// QR, eigenvalues and SVD. Their factors are not unique, so they are multiplied back together and
// tested for orthogonality, with the bound that `normwise` derives.
namespace vclcheck::ops::decompositions {

using contract::Eigenvalues, contract::kA, contract::Qr, contract::Svd;

constexpr std::size_t kLargestOrder = 512;
constexpr const char* kBound =
    "product of the factors, orthogonality and spectrum within 16 + 4n roundoffs of norm(A); "
    "for eigenvalues and svd, plus the stopping threshold that the library declares; for the "
    "product of svd, plus 10 roundoffs in f32 and 100 in f64";

void refine(Case& c) {
  require_size(c, "m", 1, kLargestOrder);
  require_size(c, "n", 1, kLargestOrder);
}

std::function<WideMatrix(const Outputs&)> output_called(contract::Role name) {
  return [name](const Outputs& outputs) { return widened(outputs.at(name)); };
}

/// Q times `m`, where Q is the product of the reflections I - beta v v^T below R's diagonal.
WideMatrix reflected(const Outputs& outputs, WideMatrix m) {
  const Array& factors = outputs.at(Qr::kFactors);
  for (std::size_t k = factors.extent.cols; k-- > 0;) {
    ublas::vector<Wide> v(m.size1(), 0);
    for (std::size_t i = k; i < m.size1(); ++i) v(i) = i == k ? Wide(1) : factors(i, k);
    const ublas::vector<Wide> overlap = ublas::prod(v, m) * outputs.at(Qr::kBetas)[k];
    m -= ublas::outer_prod(v, overlap);
  }
  return m;
}

void prepare_qr(Setup& setup, const Qr& /*call*/) {
  const Array& a = setup.send(kA);
  const WideMatrix wide = widened(a);
  const std::size_t m = a.extent.rows;
  setup.output(Qr::kFactors, a.extent);
  setup.plain_output(Qr::kBetas, a.extent.cols, a.type);
  Wide longest_column = 0;
  for (std::size_t j = 0; j < wide.size2(); ++j) {
    const auto column = ublas::column(wide, j);
    longest_column = std::max<Wide>(longest_column, sqrt(Wide(ublas::inner_prod(column, column))));
  }
  Check rebuilt = normwise("(Q R)", wide, longest_column, m, a.type);
  rebuilt.derive = [](const Outputs& outputs) {
    WideMatrix r = widened(outputs.at(Qr::kFactors));
    for (std::size_t i = 0; i < r.size1(); ++i) {
      for (std::size_t j = 0; j < std::min(i, r.size2()); ++j) r(i, j) = 0;
    }
    return as_doubles(reflected(outputs, r));
  };
  setup.check(std::move(rebuilt));
  setup.check(orthogonality("Q", m, a.type, [m](const Outputs& outputs) {
    return reflected(outputs, ublas::identity_matrix<Wide>(m));
  }));
}

/// An iteration takes a small off-diagonal element for zero, which perturbs the matrix by as much.
Check iterated(Setup& setup, std::string name, WideMatrix reference, const Wide& norm,
               std::size_t n) {
  Check check = normwise(std::move(name), std::move(reference), norm, n, setup.type());
  auto& rule = std::get<Bounded>(check.rule);
  const Wide unit = rule.unit(0) + setup.habits().spectral_threshold * norm / rule.limit.nearest;
  rule.unit = [unit](std::size_t) { return unit; };
  return check;
}

// An eigenvalue or singular value moves by no more than the matrix does in norm (Weyl).
void prepare_eigenvalues(Setup& setup, const Eigenvalues& /*call*/) {
  const Array& a = setup.send(kA);
  const std::size_t n = a.extent.rows;
  setup.output(Eigenvalues::kVectors, a.extent);
  setup.plain_output(Eigenvalues::kValues, n, a.type);
  const WideMatrix spectrum = symmetric_eigenvalues(widened(a));
  Check values = iterated(setup, "eigenvalues", spectrum, largest_finite(spectrum), n);
  values.derive = [](const Outputs& outputs) {
    return sorted_values(widened(outputs.at(Eigenvalues::kValues)), false);
  };
  Check rebuilt = iterated(setup, "(V D V^T)", widened(a), largest_finite(spectrum), n);
  rebuilt.derive = [n](const Outputs& outputs) {
    const WideMatrix v = widened(outputs.at(Eigenvalues::kVectors));
    WideMatrix vd = v;
    for (std::size_t j = 0; j < n; ++j) ublas::column(vd, j) *= outputs.at(Eigenvalues::kValues)[j];
    return as_doubles(ublas::prod(vd, ublas::trans(v)));
  };
  setup.check(std::move(values));
  setup.check(std::move(rebuilt));
  setup.check(orthogonality("V", n, a.type, output_called(Eigenvalues::kVectors)));
}

void prepare_svd(Setup& setup, const Svd& /*call*/) {
  const Array& a = setup.send(kA);
  const std::size_t m = a.extent.rows;
  const std::size_t n = a.extent.cols;
  setup.output(Svd::kSigma, a.extent);
  setup.output(Svd::kLeft, Extent::matrix(m, m));
  setup.output(Svd::kRight, Extent::matrix(n, n));
  const WideMatrix spectrum = singular_values(widened(a));
  Check values = iterated(setup, "singular_values", spectrum, spectrum(0, 0), std::max(m, n));
  values.derive = [count = spectrum.size1()](const Outputs& outputs) {
    WideMatrix diagonal(count, 1);
    for (std::size_t i = 0; i < count; ++i) diagonal(i, 0) = outputs.at(Svd::kSigma)(i, i);
    return sorted_values(diagonal, true);
  };
  Check rebuilt = iterated(setup, "(U S V^T)", widened(a), spectrum(0, 0), std::max(m, n));
  // The usual iteration, by Demmel and Kahan, drops elements of up to u^(-1/8) roundoffs, or 10.
  const Wide dropped = (a.type == ScalarType::F64 ? 100 : 10) * format_of(a.type).roundoff;
  auto& rule = std::get<Bounded>(rebuilt.rule);
  rule.unit = [unit = Wide(rule.unit(0) + dropped * spectrum(0, 0) / rule.limit.nearest)](
                  std::size_t) { return unit; };
  rebuilt.derive = [](const Outputs& outputs) {
    const WideMatrix us =
        ublas::prod(widened(outputs.at(Svd::kLeft)), widened(outputs.at(Svd::kSigma)));
    return as_doubles(ublas::prod(us, ublas::trans(widened(outputs.at(Svd::kRight)))));
  };
  setup.check(std::move(values));
  setup.check(std::move(rebuilt));
  setup.check(orthogonality("U", m, a.type, output_called(Svd::kLeft)));
  setup.check(orthogonality("V", n, a.type, output_called(Svd::kRight)));
}

const Registration kQr(
    [] {
      return Operation{
          "qr",
          "the Householder QR factors of a, with n <= m <= 512",
          kBound,
          real_types(),
          {Parameter::flag("one_block",
                           "all columns as one block, where the library lets its caller choose")
               .incidental()},
          [](const Case& /*c*/) {
            return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}}, std::nullopt};
          },
          prepare_qr,
          [](Case& c) {
            refine(c);
            require_size(c, "n", 1, c.parameters.count("m"));
          }};
    },
    {Qr::kFactors, Qr::kBetas});

const Registration kEigenvalues(
    [] {
      return Operation{"eigenvalues",
                       "the ascending eigenvalues of a symmetric a up to order 512, by the QR "
                       "method; the vectors "
                       "are checked too",
                       kBound,
                       real_types(),
                       {symmetrize_parameter()},
                       [](const Case& /*c*/) {
                         return Signature{{{"a", Shape::matrix("n", "n"), Needs::Symmetric}},
                                          Shape::vector("n")};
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
          real_types(),
          {},
          [](const Case& /*c*/) {
            return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}},
                             Shape::vector("rank")};
          },
          prepare_svd,
          [](Case& c) {
            refine(c);
            const std::int64_t m = c.parameters.integer("m");
            const std::int64_t n = c.parameters.integer("n");
            c.parameters.values["rank"] = std::min(m, n);
            c.parameters.values["wide"] = n > m;
          }};
    },
    {Svd::kSigma, Svd::kLeft, Svd::kRight});

}  // namespace vclcheck::ops::decompositions
