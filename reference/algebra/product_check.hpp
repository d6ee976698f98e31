#pragma once

#include "protocol/ops/common.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/judge/sums.hpp"
#include "reference/problem.hpp"

/// Dense products of any type. Each element is a sum, with the bound that `summation_limit`
/// derives.
namespace vclcheck {

/// alpha a b, for each of `batch` pairs that lie one below the other.
struct ScaledFactors {
  Scalar alpha;
  Array a;
  Array b;
};

/// The sum of the products, plus beta c.
struct Formula {
  std::vector<ScaledFactors> products;
  Scalar beta = 0;
  std::shared_ptr<const Array> c{};  ///< As in the BLAS, it is not read where beta is zero.
  std::size_t batch = 1;
  /// Where only some elements are computed: which ones, by row and column. The others keep c.
  std::function<bool(std::size_t, std::size_t)> is_computed{};
};

/// A library may compute alpha (a b), (alpha a) b or a (alpha b), and leave the range on the way.
/// This notes that in `scaled`, which is alpha times `unscaled`.
void note_range_errors(Sums& scaled, const Sums& unscaled, const ScaledFactors& term,
                       const Format& format);

Check product_check(Setup& setup, Formula formula);

/// op(matrix), for each matrix of a batch.
Array applied(const contract::Transposition& op, const Array& matrix, std::size_t batch = 1);

/// The triangle, with zeros elsewhere.
Array triangle_of(Array matrix, contract::Triangle triangle);

}  // namespace vclcheck
