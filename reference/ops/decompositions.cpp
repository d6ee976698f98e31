#include <algorithm>

#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/vector.hpp>

#include "reference/algebra/spectrum.hpp"
#include "reference/problem.hpp"

// QR, eigenvalues and SVD. Their factors are not unique, so they are multiplied back together and
// tested for orthogonality, with the bound that `normwise` derives.
namespace vclcheck::ops::decompositions {

constexpr std::size_t kLargestOrder = 512;
constexpr const char* kBound =
    "product of the factors, orthogonality and spectrum within 16 + 4n roundoffs of norm(A); "
    "for eigenvalues and svd, plus ViennaCL's stopping threshold of 4e-10";

void refine(Case& c) {
  require_size(c, "m", 1, kLargestOrder);
  require_size(c, "n", 1, kLargestOrder);
  if (c.operation->name != "qr" && c.parameters.text("layout") != "row")
    throw CaseError("layout", "ViennaCL takes only row-major matrices here");
}

std::function<WideMatrix(const Outputs&)> output_called(const char* name) {
  return [name](const Outputs& outputs) { return widened(outputs.at(name)); };
}

/// Q times `m`, where Q is the product of the reflections I - beta v v^T below R's diagonal.
WideMatrix reflected(const Outputs& outputs, WideMatrix m) {
  const Array& factors = outputs.at("factors");
  for (std::size_t k = factors.extent.cols; k-- > 0;) {
    ublas::vector<Wide> v(m.size1(), 0);
    for (std::size_t i = k; i < m.size1(); ++i) v(i) = i == k ? Wide(1) : factors(i, k);
    const ublas::vector<Wide> overlap = ublas::prod(v, m) * outputs.at("betas")[k];
    m -= ublas::outer_prod(v, overlap);
  }
  return m;
}

void prepare_qr(Setup& setup) {
  const Array& a = setup.send("a");
  const WideMatrix wide = widened(a);
  const std::size_t m = a.extent.rows;
  setup.output("factors", a.extent);
  setup.plain_output("betas", a.extent.cols, a.type);
  Wide longest_column = 0;
  for (std::size_t j = 0; j < wide.size2(); ++j) {
    const auto column = ublas::column(wide, j);
    longest_column = std::max<Wide>(longest_column, sqrt(Wide(ublas::inner_prod(column, column))));
  }
  Check rebuilt = normwise("(Q R)", wide, longest_column, m, a.type);
  rebuilt.derive = [](const Outputs& outputs) {
    WideMatrix r = widened(outputs.at("factors"));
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

/// ViennaCL's iterations take an off-diagonal element for zero once it is below 1e-10 times a sum
/// of two others. That perturbs the tridiagonal matrix by up to 4e-10 norm(A), also in double.
Check iterated(std::string name, WideMatrix reference, const Wide& norm, std::size_t n,
               ScalarType type) {
  Check check = normwise(std::move(name), std::move(reference), norm, n, type);
  auto& rule = std::get<Bounded>(check.rule);
  rule.unit = [unit = Wide(rule.unit(0) + 4e-10 * norm / rule.limit.nearest)](std::size_t) {
    return unit;
  };
  return check;
}

/// Sorts with NaN first, so that the order is defined.
Array sorted(WideMatrix values, bool descending) {
  std::sort(values.data().begin(), values.data().end(), [descending](const Wide& a, const Wide& b) {
    return isnan(a) || isnan(b) ? !isnan(b) : (descending ? a > b : a < b);
  });
  return as_doubles(values);
}

// An eigenvalue or singular value moves by no more than the matrix does in norm (Weyl).
void prepare_eigenvalues(Setup& setup) {
  const Array& a = setup.send("a");
  const std::size_t n = a.extent.rows;
  setup.output("vectors", a.extent);
  setup.plain_output("values", n, a.type);
  const WideMatrix spectrum = symmetric_eigenvalues(widened(a));
  Check values = iterated("eigenvalues", spectrum, largest_finite(spectrum), n, a.type);
  values.derive = [](const Outputs& outputs) {
    return sorted(widened(outputs.at("values")), false);
  };
  Check rebuilt = iterated("(V D V^T)", widened(a), largest_finite(spectrum), n, a.type);
  rebuilt.derive = [n](const Outputs& outputs) {
    const WideMatrix v = widened(outputs.at("vectors"));
    WideMatrix vd = v;
    for (std::size_t j = 0; j < n; ++j) ublas::column(vd, j) *= outputs.at("values")[j];
    return as_doubles(ublas::prod(vd, ublas::trans(v)));
  };
  setup.check(std::move(values));
  setup.check(std::move(rebuilt));
  setup.check(orthogonality("V", n, a.type, output_called("vectors")));
}

void prepare_svd(Setup& setup) {
  const Array& a = setup.send("a");
  const std::size_t m = a.extent.rows;
  const std::size_t n = a.extent.cols;
  setup.output("sigma", a.extent);
  setup.output("left", Extent::matrix(m, m));
  setup.output("right", Extent::matrix(n, n));
  const WideMatrix spectrum = singular_values(widened(a));
  Check values = iterated("singular_values", spectrum, spectrum(0, 0), std::max(m, n), a.type);
  values.derive = [count = spectrum.size1()](const Outputs& outputs) {
    WideMatrix diagonal(count, 1);
    for (std::size_t i = 0; i < count; ++i) diagonal(i, 0) = outputs.at("sigma")(i, i);
    return sorted(diagonal, true);
  };
  Check rebuilt = iterated("(U S V^T)", widened(a), spectrum(0, 0), std::max(m, n), a.type);
  rebuilt.derive = [](const Outputs& outputs) {
    const WideMatrix us = ublas::prod(widened(outputs.at("left")), widened(outputs.at("sigma")));
    return as_doubles(ublas::prod(us, ublas::trans(widened(outputs.at("right")))));
  };
  setup.check(std::move(values));
  setup.check(std::move(rebuilt));
  setup.check(orthogonality("U", m, a.type, output_called("left")));
  setup.check(orthogonality("V", n, a.type, output_called("right")));
}

const Registration kQr([] {
  return Operation{
      "qr",
      "the Householder QR factors of a, with n <= m <= 512",
      kBound,
      real_types(),
      {},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}}, std::nullopt};
      },
      prepare_qr,
      [](Case& c) {
        refine(c);
        require_size(c, "n", 1, c.parameters.count("m"));
      }};
});

const Registration kEigenvalues([] {
  return Operation{
      "eigenvalues",
      "the ascending eigenvalues of a symmetric a up to order 512, by the QR method; the vectors "
      "are checked too",
      kBound,
      real_types(),
      {},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("n", "n"), Needs::Symmetric}}, Shape::vector("n")};
      },
      prepare_eigenvalues,
      refine};
});

const Registration kSvd([] {
  return Operation{
      "svd",
      "the descending singular values of a, with n <= m <= 512; the vectors are checked too",
      kBound,
      real_types(),
      {},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}}, Shape::vector("n")};
      },
      prepare_svd,
      [](Case& c) {
        refine(c);
        require_size(c, "n", 1, c.parameters.count("m"));
      }};
});

}  // namespace vclcheck::ops::decompositions
