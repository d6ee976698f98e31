#include "reference/algebra/singular.hpp"

#include <numeric>

namespace vclcheck {
namespace {

Wide product_of_rows(const WideMatrix& m, std::size_t p, std::size_t q) {
  const Wide* const first = &m(p, 0);
  return std::inner_product(first, first + m.size2(), &m(q, 0), Wide(0));
}

void rotate_rows(WideMatrix& m, std::size_t p, std::size_t q, const Wide& c, const Wide& s) {
  Wide* const upper = &m(p, 0);
  Wide* const lower = &m(q, 0);
  for (std::size_t j = 0; j < m.size2(); ++j) {
    const Wide x = upper[j];
    upper[j] = c * x - s * lower[j];
    lower[j] = s * x + c * lower[j];
  }
}

/// Makes the rows of `lines` orthogonal, and applies the same rotations to `turned`. Says whether
/// anything was left to do.
bool sweep_rows(WideMatrix& lines, WideMatrix& turned, const Wide& negligible) {
  std::vector<Wide> squares(lines.size1());
  for (std::size_t p = 0; p < squares.size(); ++p) squares[p] = product_of_rows(lines, p, p);
  bool rotated = false;
  for (std::size_t p = 0; p < squares.size(); ++p) {
    for (std::size_t q = p + 1; q < squares.size(); ++q) {
      if (std::min(squares[p], squares[q]) <= negligible * negligible) continue;
      const Wide overlap = product_of_rows(lines, p, q);
      if (abs(overlap) <= 0x1p-59 * sqrt(squares[p] * squares[q])) continue;
      const Wide theta = (squares[q] - squares[p]) / (2 * overlap);
      const Wide t = (theta < 0 ? -1 : 1) / (abs(theta) + sqrt(theta * theta + 1));
      const Wide c = 1 / sqrt(t * t + 1);
      rotate_rows(lines, p, q, c, t * c);
      rotate_rows(turned, p, q, c, t * c);
      squares[p] -= t * overlap;
      squares[q] += t * overlap;
      rotated = true;
    }
  }
  return rotated;
}

}  // namespace

SingularSystem singular_system(const WideMatrix& a) {
  constexpr int kMostSweeps = 60;
  const bool is_tall = a.size1() > a.size2();
  WideMatrix lines = is_tall ? WideMatrix(ublas::trans(a)) : a;
  WideMatrix turned = ublas::identity_matrix<Wide>(lines.size1());
  const Wide negligible = largest_finite(a) * 0x1p-62;
  for (int sweep = 0; sweep < kMostSweeps && sweep_rows(lines, turned, negligible);) ++sweep;
  std::vector<Wide> values(lines.size1());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = sqrt(product_of_rows(lines, i, i));
    for (std::size_t j = 0; values[i] > 0 && j < lines.size2(); ++j) lines(i, j) /= values[i];
  }
  if (!is_tall) lines.swap(turned);
  return {std::move(values), std::move(lines), std::move(turned)};
}

}  // namespace vclcheck
