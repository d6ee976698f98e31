#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"

namespace vclcheck::blas::ops::least_squares {

using contract::LeastSquares;
using Which = LeastSquares::Routine;

const Family kGels = Family::lapack("gels");
const Family kGelsd = Family::lapack("gelsd");
const Family kGelss = Family::lapack("gelss");
const Family kGelsy = Family::lapack("gelsy");

void of_full_rank(Job& job, const LeastSquares& call) {
  const Routine gels(kGels, job.type());
  with_least_squares(job, call, [&](const Matrix& a, const Matrix& b) {
    with_workspace(job, [&](std::byte* work, Index length) {
      return gels.info(
          {Op::None, a.rows, a.cols, b.cols, a.data, a.ld, b.data, b.ld, work, length});
    });
  });
}

/// gelss and gelsy, which have singular values and pivots at the same place of their arguments.
void of_any_rank(Job& job, const LeastSquares& call) {
  const ScalarType real = component_of(job.type());
  const bool pivots = call.routine == Which::Gelsy;
  const Routine routine(pivots ? kGelsy : kGelss, job.type());
  const Number cutoff(real, call.cutoff);
  with_least_squares(job, call, [&](const Matrix& a, const Matrix& b) {
    const Scratch per_column(job, pivots ? routine.integer_type() : real, a.cols);
    zero(per_column.matrix());
    const Scratch reals(job, real, 5 * a.cols);
    Index rank = 0;
    const int info = with_workspace(job, [&](std::byte* work, Index length) {
      std::vector<Argument> arguments{a.rows, a.cols, b.cols, a.data,
                                      a.ld,   b.data, b.ld,   per_column.data(),
                                      cutoff, &rank,  work,   length};
      if (is_complex(a.type)) arguments.emplace_back(reals.data());
      return routine.info(arguments);
    });
    require_convergence(routine.name().c_str(), info);
  });
}

/// gelsd answers the query for three workspaces.
void by_division(Job& job, const LeastSquares& call) {
  const ScalarType real = component_of(job.type());
  const Routine gelsd(kGelsd, job.type());
  const Number cutoff(real, call.cutoff);
  with_least_squares(job, call, [&](const Matrix& a, const Matrix& b) {
    const Scratch values(job, real, a.cols);
    Index rank = 0;
    const auto solve = [&](const void* work, Index length, const void* reals,
                           const void* integers) {
      std::vector<Argument> arguments{a.rows, a.cols,        b.cols, a.data, a.ld, b.data,
                                      b.ld,   values.data(), cutoff, &rank,  work, length};
      if (is_complex(a.type)) arguments.emplace_back(reals);
      arguments.emplace_back(integers);
      require_convergence(gelsd.name().c_str(), gelsd.info(arguments));
    };
    Number length(a.type);
    Number real_length(real);
    Index integer_length = 0;
    solve(length.data(), kQuery, real_length.data(), &integer_length);
    const Scratch work = workspace_as_answered(job, a.type, length);
    const Scratch reals = workspace_as_answered(job, real, real_length);
    const Scratch integers(job, gelsd.integer_type(), std::max<Index>(integer_length, 1));
    job.timed([&] { solve(work.data(), work.matrix().rows, reals.data(), integers.data()); });
  });
}

template <typename... Routines>
Offering<LeastSquares> offering(Routines... routines) {
  return Offering<LeastSquares>(all_types(), by_columns(kLayout))
      .only(&LeastSquares::routine, routines...);
}

const Binding kOfFullRank(offering(Which::Gels).only(&LeastSquares::cutoff, 0.0), {kGels},
                          of_full_rank);
const Binding kByDivision(offering(Which::Any, Which::Gelsd), {kGelsd}, by_division);
const Binding kByIteration(offering(Which::Gelss), {kGelss}, of_any_rank);
const Binding kByPivoting(offering(Which::Gelsy), {kGelsy}, of_any_rank);

}  // namespace vclcheck::blas::ops::least_squares
