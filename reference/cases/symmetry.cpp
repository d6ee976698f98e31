#include "reference/cases/symmetry.hpp"

#include <fmt/format.h>

#include <cfloat>

#include "reference/algebra/complex.hpp"

namespace vclcheck {
namespace {

/// Calls `visit` with each element on or below a diagonal, and its mirror image.
template <typename Visit>
void for_each_mirrored_pair(const Extent& extent, Visit visit) {
  const std::size_t n = extent.cols;
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const std::size_t top = row - row % n;
    for (std::size_t col = 0; col <= row - top; ++col)
      visit(row * n + col, (top + col) * n + row - top);
  }
}

}  // namespace

std::string Asymmetry::text(const Array& matrices) const {
  const std::size_t n = matrices.extent.cols;
  return fmt::format(
      "is not {}: element ({}, {}){} differs from its mirror image by {:.2g} of its scale{}",
      is_complex(matrices.type) ? "Hermitian" : "symmetric", element / n % n, element % n,
      matrices.extent.rows > n ? fmt::format(" of matrix {}", element / n / n) : "", size,
      is_from_rounding() ? ". If that is rounding, add symmetrize = true to the case, or give "
                           "--set symmetrize=true to try or judge"
                         : "");
}

Asymmetry asymmetry_of(const Array& matrices) {
  const std::size_t n = matrices.extent.cols;
  const auto size_at = [&](std::size_t e) -> Wide {
    const WideScalar value = WideScalar::at(matrices, e);
    return abs(value.re) + abs(value.im);
  };
  Asymmetry found;
  for_each_mirrored_pair(matrices.extent, [&](std::size_t e, std::size_t mirror) {
    const WideScalar one = WideScalar::at(matrices, e);
    const WideScalar other = WideScalar::at(matrices, mirror);
    const Wide difference = abs(one.re - other.re) + abs(one.im + other.im);
    if (!(difference > 0)) return;
    const Wide diagonal =
        sqrt(size_at(e - e % n + mirror % n) * size_at(mirror - mirror % n + e % n));
    const Wide scale = std::max({diagonal, size_at(e), size_at(mirror)});
    const double size = std::max(static_cast<double>(difference / scale), DBL_MIN);
    if (size > found.size) found = {size, e};
  });
  return found;
}

Array symmetrized(Array matrices) {
  for_each_mirrored_pair(matrices.extent, [&](std::size_t e, std::size_t mirror) {
    const WideScalar one = WideScalar::at(matrices, e);
    const WideScalar other = WideScalar::at(matrices, mirror);
    const WideScalar mean{(one.re + other.re) / 2, (one.im - other.im) / 2};
    set_element(matrices, mirror, mean.conjugate());
    set_element(matrices, e, mean);
  });
  return matrices;
}

Parameter symmetrize_parameter() {
  return Parameter::flag("symmetrize",
                         "accepts a given a that is symmetric only up to rounding, and takes the "
                         "mean of its halves")
      .incidental();
}

}  // namespace vclcheck
