#include <boost/numeric/ublas/matrix_proxy.hpp>

#include "protocol/ops/solvers.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/algebra/fourier.hpp"
#include "reference/algebra/singular.hpp"
#include "reference/problem.hpp"

// A stable method solves exactly for A + E and b + f, where E and f are c roundoffs of A and b in
// norm, with the c of `normwise`. By Wedin's theorem (Higham, Accuracy and Stability, sections 20.1
// and 21.3), z then moves by at most c u (2 k norm(z) + (k + 1) norm(r) / s), where s is the least
// singular value that counts, k the largest over s, and r the residual. Values that are cut off
// count as a further change of A.
namespace vclcheck::ops::least_squares {

using contract::kA, contract::kB, contract::kY, contract::LeastSquares;

/// The singular values on either side of the cutoff.
struct Split {
  Wide largest;
  Wide least_kept;
  Wide most_dropped = 0;

  Split(const std::vector<Wide>& values, double cutoff)
      : largest(*std::max_element(values.begin(), values.end())), least_kept(largest) {
    for (const Wide& value : values) {
      if (cutoff == 0 || value > cutoff * largest) {
        least_kept = std::min(least_kept, value);
      } else {
        most_dropped = std::max(most_dropped, value);
      }
    }
  }
};

WideMatrix shortest_solution(const SingularSystem& system, const Wide& least_kept,
                             const WideMatrix& b) {
  WideMatrix shares = ublas::prod(system.left, b);
  for (std::size_t i = 0; i < system.values.size(); ++i) {
    const Wide& value = system.values[i];
    ublas::row(shares, i) *= value >= least_kept && value > 0 ? Wide(1 / value) : Wide(0);
  }
  return ublas::prod(ublas::trans(system.right), shares);
}

/// Each of `parts` rows that follow each other become the parts of one.
WideMatrix with_parts_side_by_side(const WideMatrix& z, std::size_t parts) {
  WideMatrix joined(z.size1() / parts, z.size2() * parts);
  for (std::size_t i = 0; i < z.size1(); ++i) {
    for (std::size_t j = 0; j < z.size2(); ++j) joined(i / parts, j * parts + i % parts) = z(i, j);
  }
  return joined;
}

void prepare(Setup& setup, const LeastSquares& call) {
  // A library that pivots only estimates the singular values.
  constexpr double kClearOfTheCutoff = 16;
  const Array& given = setup.send(kA);
  const Array& sides = setup.send(call.on_matrix ? kB : kY);
  const WideMatrix a = widened(acting_on_columns(given));
  const WideMatrix b = widened(as_columns(sides));
  const Format format = format_of(given.type);
  const SingularSystem system = singular_system(a);
  const Split split(system.values, call.cutoff);
  const WideMatrix z = shortest_solution(system, split.least_kept, b);
  const WideMatrix residual = b - ublas::prod(a, z);

  const double limit = 16 + 4 * static_cast<double>(std::max(a.size1(), a.size2()));
  const Wide s = split.least_kept > 0 ? split.least_kept : Wide(1);
  const Wide change = format.roundoff * split.largest + format.smallest + split.most_dropped;
  std::vector<Wide> units(z.size2());
  for (std::size_t j = 0; j < units.size(); ++j) {
    const Wide length = euclidean_norm(ublas::subrange(z, 0, z.size1(), j, j + 1));
    const Wide left_over = euclidean_norm(ublas::subrange(residual, 0, b.size1(), j, j + 1));
    units[j] =
        (2 * change * length + (change / s + format.roundoff) * left_over + format.smallest) / s;
  }
  const std::size_t parts = components_in(given.type);
  Check check{with_parts_side_by_side(z, parts),
              Bounded{Limit::of(limit), [units, parts](std::size_t i) -> Wide {
                        return units[i / parts % units.size()];
                      }}};
  const Wide edge = call.cutoff * split.largest;
  if (!(limit * change < split.least_kept)) {
    check.inconclusive = "rounding decides the rank of a; give a cutoff";
  } else if (call.cutoff > 0 && (split.least_kept < kClearOfTheCutoff * edge ||
                                 kClearOfTheCutoff * (split.most_dropped + change) > edge)) {
    check.inconclusive = "a singular value, or its rounding error, lies too close to the cutoff";
  } else if (std::max({split.largest, euclidean_norm(b), split.largest * euclidean_norm(z),
                       euclidean_norm(z)}) > format.highest / 4) {
    check.inconclusive = "the solution may overflow " + std::string(name_of(given.type));
  }
  setup.count_flops(2, given.extent.rows, given.extent.cols,
                    std::min(given.extent.rows, given.extent.cols) + 2 * sides.extent.cols);
  setup.result({given.extent.cols, sides.extent.cols, call.on_matrix}, std::move(check));
}

void refine(Case& c) {
  const bool wide = c.parameters.count("n") > c.parameters.count("m");
  require_size(c, wide ? "m" : "n", 1, 256);
  require_size(c, wide ? "n" : "m", 1, 8192);
  if (c.has(kB)) require_size(c, "k", 1, 1024);
  derive(c, "wide", wide);
}

const Registration kRegistration([] {
  return Operation{
      "least_squares",
      "the shortest z that brings a z closest to y, or a Z to b; a has up to 8192 by 256 elements",
      "Wedin's, for a change of 16 + 4 max(m, n) roundoffs of norm(A), where complex sizes count "
      "twice",
      with_complex(),
      {Parameter::choice<LeastSquares::Routine>("routine", "the driver of LAPACK or cuBLAS")
           .with_general_default(),
       Parameter::real(
           "cutoff",
           "singular values below this share of the largest count as zero; with 0, a must "
           "have full rank",
           0, 0, 0.5)},
      [](const Case& c) {
        const Slot a{kA, Shape::matrix("m", "n"), Needs::Finite};
        if (c.has(kB))
          return Signature{{a, {kB, Shape::matrix("m", "k"), Needs::Finite}},
                           Shape::matrix("n", "k")};
        return Signature{{a, {kY, Shape::vector("m"), Needs::Finite}}, Shape::vector("n")};
      },
      prepare,
      refine};
});

}  // namespace vclcheck::ops::least_squares
