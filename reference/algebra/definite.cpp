#include "reference/algebra/definite.hpp"

#include <boost/numeric/ublas/lu.hpp>

#include "reference/algebra/complex.hpp"

namespace vclcheck {

bool has_positive_pivots(WideMatrix a, const Wide& shift) {
  for (std::size_t i = 0; i < a.size1(); ++i) a(i, i) *= 1 + shift;
  if (ublas::lu_factorize(a) != 0) return false;
  for (std::size_t i = 0; i < a.size1(); ++i) {
    if (!(a(i, i) > 0)) return false;
  }
  return true;
}

Definite definiteness(const Array& a, double limit) {
  const WideMatrix real = widened(acting_on_columns(a));
  const Wide margin = limit * format_of(a.type).roundoff * sqrt(Wide(a.extent.rows));
  if (has_positive_pivots(real, -margin)) return Definite::Yes;
  return has_positive_pivots(real, margin) ? Definite::TooCloseToTell : Definite::No;
}

}  // namespace vclcheck
