#include "reference/algebra/spectrum.hpp"

#include <algorithm>

#include <boost/numeric/ublas/matrix_proxy.hpp>

#include "reference/algebra/product.hpp"
#include "reference/algebra/singular.hpp"
#include "reference/algebra/tridiagonal.hpp"

namespace vclcheck {
namespace {

/// Makes a(p, q) zero.
void jacobi_rotation(WideMatrix& a, std::size_t p, std::size_t q) {
  const Wide off = a(p, q);
  const Wide theta = (a(q, q) - a(p, p)) / (2 * off);
  const Wide t = (theta < 0 ? -1 : 1) / (abs(theta) + sqrt(theta * theta + 1));
  const Wide c = 1 / sqrt(t * t + 1);
  const Wide s = t * c;
  for (std::size_t k = 0; k < a.size1(); ++k) {
    if (k == p || k == q) continue;
    const Wide x = a(p, k);
    const Wide y = a(q, k);
    a(p, k) = a(k, p) = c * x - s * y;
    a(q, k) = a(k, q) = s * x + c * y;
  }
  a(p, p) -= t * off;
  a(q, q) += t * off;
  a(p, q) = a(q, p) = 0;
}

}  // namespace

WideMatrix eigenvalues_by_rotations(WideMatrix a) {
  const std::size_t n = a.size1();
  const Wide negligible = largest_finite(a) * 0x1p-70;
  for (bool rotated = true; rotated;) {
    rotated = false;
    for (std::size_t p = 0; p < n; ++p) {
      for (std::size_t q = p + 1; q < n; ++q) {
        if (!(abs(a(p, q)) > negligible)) continue;
        jacobi_rotation(a, p, q);
        rotated = true;
      }
    }
  }
  WideMatrix values(n, 1);
  for (std::size_t i = 0; i < n; ++i) values(i, 0) = a(i, i);
  std::sort(values.data().begin(), values.data().end());
  return values;
}

WideMatrix symmetric_eigenvalues(WideMatrix a) {
  constexpr std::size_t kLargestByRotations = 96;
  return a.size1() <= kLargestByRotations ? eigenvalues_by_rotations(std::move(a))
                                          : tridiagonalized(std::move(a)).eigenvalues();
}

WideMatrix singular_values(const WideMatrix& a) {
  const std::size_t m = a.size1();
  const std::size_t n = a.size2();
  WideMatrix values(std::min(m, n), 1);
  if (values.size1() <= 96 || 3 * values.size1() <= std::max(m, n)) {
    const std::vector<Wide> found = singular_system(a).values;
    std::partial_sort_copy(found.begin(), found.end(), values.data().begin(), values.data().end(),
                           std::greater<>());
    return values;
  }
  // They are the largest eigenvalues of [0 A; A^T 0].
  WideMatrix bordered = zeros(m + n, m + n);
  ublas::subrange(bordered, 0, m, m, m + n) = a;
  ublas::subrange(bordered, m, m + n, 0, m) = ublas::trans(a);
  const WideMatrix all = symmetric_eigenvalues(bordered);
  for (std::size_t i = 0; i < values.size1(); ++i) values(i, 0) = abs(all(m + n - 1 - i, 0));
  return values;
}

Check normwise(std::string name, WideMatrix reference, const Wide& norm, std::size_t n,
               ScalarType type) {
  Check check = within(std::move(reference), 16 + 4 * static_cast<double>(n),
                       format_of(type).roundoff * norm);
  check.name = std::move(name);
  check.derived_from = type;
  return check;
}

void allow_further(Check& check, const Wide& error) {
  auto& rule = std::get<Bounded>(check.rule);
  rule.unit = [unit = Wide(rule.unit(0) + error / rule.limit.nearest)](std::size_t) {
    return unit;
  };
}

Check orthogonality(const std::string& name, std::size_t columns, std::size_t n, ScalarType type,
                    std::function<Array(const Outputs&)> q) {
  Check check =
      normwise("(" + name + "^T " + name + ")", ublas::identity_matrix<Wide>(columns), 1, n, type);
  check.derive = [columns, q = std::move(q)](const Outputs& outputs) {
    const Array all = q(outputs);
    const Array first = gather(all, Extent::matrix(all.extent.rows, columns),
                               [&](auto i, auto j) { return i * all.extent.cols + j; });
    return as_doubles(product(transposed(first), first).value);
  };
  return check;
}

Array sorted_values(WideMatrix values, bool descending) {
  std::sort(values.data().begin(), values.data().end(), [descending](const Wide& a, const Wide& b) {
    return isnan(a) || isnan(b) ? !isnan(b) : (descending ? a > b : a < b);
  });
  return as_doubles(values);
}

Array as_doubles(const WideMatrix& values) {
  return rounded(values, ScalarType::F64, {values.size1(), values.size2(), values.size2() != 1});
}

}  // namespace vclcheck
