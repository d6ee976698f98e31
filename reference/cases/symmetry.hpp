#pragma once

#include "reference/array.hpp"
#include "reference/cases/parameter.hpp"

/// Square matrices, one below the other, against their conjugate transposes.
namespace vclcheck {

struct Asymmetry {
  double size = 0;  ///< The largest difference, over sqrt(abs(a_ii a_jj)) or over the two values.
  std::size_t element = 0;

  /// Rounding in float, or in a printed number, can explain it.
  [[nodiscard]] bool is_from_rounding() const { return size <= 1e-3; }
  /// Follows "the matrix", and names the remedy if there is one.
  [[nodiscard]] std::string text(const Array& matrices) const;
};

Asymmetry asymmetry_of(const Array& matrices);
/// Each value and its mirror image become their mean.
Array symmetrized(Array matrices);

Parameter symmetrize_parameter();

}  // namespace vclcheck
