#include <boost/numeric/ublas/matrix_proxy.hpp>

#include "protocol/ops/spectral.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/problem.hpp"

// The factors are not unique, so they are multiplied back together and tested for orthogonality,
// with the bound that `normwise` derives. A complex matrix is taken as the real one of twice the
// size.
namespace vclcheck::ops::qr {

using contract::kA, contract::Qr;

/// Q times `m`, where Q is the product of the reflections I - beta v v^H below R's diagonal.
WideMatrix reflected(const Outputs& outputs, WideMatrix m) {
  const std::size_t parts = components_in(outputs.at(Qr::kFactors).type);
  const WideMatrix factors = widened(acting_on_columns(outputs.at(Qr::kFactors)));
  const WideMatrix betas = widened(acting_on_columns(outputs.at(Qr::kBetas)));
  for (std::size_t end = factors.size2(); end > 0; end -= parts) {
    const std::size_t k = end - parts;
    WideMatrix v = ublas::subrange(factors, k, m.size1(), k, end);
    ublas::subrange(v, 0, parts, 0, parts) = ublas::identity_matrix<Wide>(parts);
    auto rest = ublas::subrange(m, k, m.size1(), 0, m.size2());
    const WideMatrix overlap = ublas::prod(ublas::trans(v), rest);
    const WideMatrix weighted = ublas::prod(ublas::subrange(betas, k, end, 0, parts), overlap);
    ublas::noalias(rest) -= ublas::prod(v, weighted);
  }
  return m;
}

/// One step of Householder's method as the textbooks have it, in the type of `a`. Gives its beta.
/// There are two choices for the sign of R's diagonal, which round differently.
template <typename T>
T reflect_column(Array& a, std::size_t k, bool keeps_diagonal_positive) {
  const std::size_t m = a.extent.rows;
  const std::size_t n = a.extent.cols;
  const auto at = [&](std::size_t i, std::size_t j) { return a.get<T>(i * n + j); };
  T below = 0;
  for (std::size_t i = k + 1; i < m; ++i) below += at(i, k) * at(i, k);
  if (below == 0) return 0;
  const T top = at(k, k);
  const T length = std::sqrt(top * top + below);
  const T first =
      top <= 0 ? top - length : (keeps_diagonal_positive ? -below / (top + length) : top + length);
  const T beta = 2 * first * first / (below + first * first);
  for (std::size_t i = k + 1; i < m; ++i) a.put<T>(i * n + k, at(i, k) / first);
  for (std::size_t j = k + 1; j < n; ++j) {
    T overlap = at(k, j);
    for (std::size_t i = k + 1; i < m; ++i) overlap += at(i, k) * at(i, j);
    for (std::size_t i = k + 1; i < m; ++i)
      a.put<T>(i * n + j, at(i, j) - beta * overlap * at(i, k));
  }
  return beta;
}

/// Only the reflections of the real matrix `a`, and not R.
Outputs textbook_qr(Array a, bool keeps_diagonal_positive) {
  Array betas(a.type, Extent::vector(a.extent.cols));
  visit_real(a.type, [&](auto zero) {
    for (std::size_t k = 0; k < a.extent.cols; ++k)
      betas.put(k, reflect_column<decltype(zero)>(a, k, keeps_diagonal_positive));
  });
  return {{Qr::kFactors, std::move(a)}, {Qr::kBetas, std::move(betas)}};
}

/// Columns of equal values round one way in every reflection. So a Q over the limit is held against
/// 4 times what the textbook method leaves on the host.
void allow_for_drift(Check& orthogonal, std::shared_ptr<const Array> a) {
  auto& rule = std::get<Bounded>(orthogonal.rule);
  rule.own_limit = [a = std::move(a), derive = orthogonal.derive,
                    usual = rule.limit.nearest](std::size_t) {
    double limit = usual;
    for (const bool positive : {false, true}) {
      const Array product = derive(textbook_qr(*a, positive));
      const Wide loss =
          largest_finite(widened(product) - ublas::identity_matrix<Wide>(a->extent.rows));
      const auto m = static_cast<double>(a->extent.rows);
      const auto ratio = static_cast<double>(loss / format_of(a->type).roundoff);
      // More than every sum's worst case comes from an overflow or an underflow.
      if (ratio <= m * static_cast<double>(a->extent.cols)) limit = std::max(limit, 4 * ratio);
    }
    return Limit::of(limit);
  };
}

void prepare_qr(Setup& setup, const Qr& /*call*/) {
  const Array& a = setup.send(kA);
  const WideMatrix wide = widened(acting_on_columns(a));
  const std::size_t m = wide.size1();
  setup.output(Qr::kFactors, a.extent);
  setup.plain_output(Qr::kBetas, a.extent.cols, a.type);
  Wide longest_column = 0;
  for (std::size_t j = 0; j < wide.size2(); ++j) {
    const auto column = ublas::column(wide, j);
    longest_column = std::max<Wide>(longest_column, sqrt(Wide(ublas::inner_prod(column, column))));
  }
  Check rebuilt = normwise("(Q R)", wide, longest_column, m, a.type);
  rebuilt.derive = [parts = components_in(a.type)](const Outputs& outputs) {
    WideMatrix r = widened(acting_on_columns(outputs.at(Qr::kFactors)));
    for (std::size_t i = 0; i < r.size1(); ++i) {
      for (std::size_t j = 0; j < std::min(i - i % parts, r.size2()); ++j) r(i, j) = 0;
    }
    return as_doubles(reflected(outputs, r));
  };
  setup.check(std::move(rebuilt));
  Check orthogonal = orthogonality("Q", m, m, a.type, [m](const Outputs& outputs) {
    return as_doubles(reflected(outputs, ublas::identity_matrix<Wide>(m)));
  });
  if (!is_complex(a.type)) allow_for_drift(orthogonal, setup.shared_input(kA));
  setup.check(std::move(orthogonal));
}

const Registration kQr(
    [] {
      return Operation{
          "qr",
          "the Householder QR factors of a, with n <= m <= 512",
          "the product of the factors and the orthogonality within 16 + 4m roundoffs of norm(A), "
          "where a complex m counts twice",
          with_complex(),
          {Parameter::flag("one_block",
                           "all columns as one block, where the library lets its caller choose")
               .incidental()},
          [](const Case& /*c*/) {
            return Signature{{{"a", Shape::matrix("m", "n"), Needs::Finite}}, std::nullopt};
          },
          prepare_qr,
          [](Case& c) {
            require_size(c, "m", 1, 512);
            require_size(c, "n", 1, c.parameters.count("m"));
          }};
    },
    {Qr::kFactors, Qr::kBetas});

}  // namespace vclcheck::ops::qr
