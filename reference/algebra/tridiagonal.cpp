#include "reference/algebra/tridiagonal.hpp"

#include <numeric>
#include <vector>

namespace vclcheck {
namespace {

/// By the signs of the pivots of T - shift I.
std::size_t eigenvalues_below(const Wide& shift, const Tridiagonal& t, const Wide& tiny) {
  std::size_t count = 0;
  Wide pivot = 1;
  for (std::size_t i = 0; i < t.diagonal.size1(); ++i) {
    pivot = t.diagonal(i, 0) - shift - t.beside(i, 0) * t.beside(i, 0) / pivot;
    if (pivot == 0) pivot = -tiny;
    count += pivot < 0 ? 1 : 0;
  }
  return count;
}

/// Applies I - v v^T / half to both sides of the leading block that v spans.
void reflect(WideMatrix& a, const std::vector<Wide>& v, const Wide& half) {
  std::vector<Wide> w(v.size());
  for (std::size_t i = 0; i < v.size(); ++i)
    w[i] = std::inner_product(v.begin(), v.end(), &a(i, 0), Wide(0)) / half;
  const Wide along = std::inner_product(v.begin(), v.end(), w.begin(), Wide(0)) / (2 * half);
  for (std::size_t i = 0; i < v.size(); ++i) w[i] -= along * v[i];
  for (std::size_t i = 0; i < v.size(); ++i) {
    for (std::size_t j = 0; j < v.size(); ++j) a(i, j) -= v[i] * w[j] + w[i] * v[j];
  }
}

}  // namespace

WideMatrix Tridiagonal::eigenvalues() const {
  const Wide reach = norm();
  WideMatrix values(diagonal.size1(), 1);
  for (std::size_t k = 0; k < values.size1(); ++k) {
    Wide& middle = values(k, 0) = 0;
    Wide step = reach;
    for (int halving = 1; halving < 62 && reach > 0; ++halving) {
      step /= 2;
      middle += eigenvalues_below(middle, *this, reach * 0x1p-80) > k ? Wide(-step) : step;
    }
  }
  return values;
}

Tridiagonal tridiagonalized(WideMatrix a) {
  const Wide negligible = largest_finite(a) * 0x1p-70;
  Tridiagonal t{zeros(a.size1(), 1), zeros(a.size1(), 1)};
  for (std::size_t last = a.size1(); last-- > 0;) {
    t.diagonal(last, 0) = a(last, last);
    std::vector<Wide> v(&a(last, 0), &a(last, last));
    const Wide length = sqrt(std::inner_product(v.begin(), v.end(), v.begin(), Wide(0)));
    if (!(length > negligible)) continue;
    t.beside(last, 0) = v.back() < 0 ? length : Wide(-length);
    v.back() -= t.beside(last, 0);
    reflect(a, v, length * abs(v.back()));
  }
  return t;
}

}  // namespace vclcheck
