#pragma once

#include "reference/array.hpp"

namespace vclcheck {

enum class Definite : std::uint8_t { Yes, No, TooCloseToTell };

/// Whether a symmetric matrix is positive definite once its diagonal is scaled by 1 + `shift`.
bool has_positive_pivots(WideMatrix a, const Wide& shift);

/// Of a symmetric or Hermitian matrix, for an elimination that perturbs a_ij by up to `limit`
/// roundoffs of sqrt(a_ii a_jj).
Definite definiteness(const Array& a, double limit);

}  // namespace vclcheck
