#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/cublas/matrices.hpp"

namespace vclcheck::cublas::ops::least_squares {

using contract::LeastSquares;

constexpr auto kGelsBatched = VCLCHECK_SDCZ(cublas, gelsBatched);

void run(Job& job, const LeastSquares& call) {
  with_least_squares(job, call, [&](const Matrix& a, const Matrix& b) {
    const Scratch each_a = addresses_of(job, a);
    const Scratch each_b = addresses_of(job, b);
    const Infos infos(job);
    int refusal = 0;
    job.timed([&] {
      kGelsBatched(a.type, Op::None, a.rows, a.cols, b.cols, each_a.data(), a.ld, each_b.data(),
                   b.ld, &refusal, infos.data(), 1);
    });
    if (refusal != 0)
      throw std::runtime_error("gelsBatched refused its argument " + std::to_string(-refusal));
  });
}

const Implementation kOffer(
    [] {
      return Offering<LeastSquares>(all_types(), by_columns(kLayout))
          .only(&LeastSquares::routine, LeastSquares::Routine::Any, LeastSquares::Routine::Gels)
          .only(&LeastSquares::cutoff, 0.0)
          .only(&LeastSquares::wide, false);
    },
    run);

}  // namespace vclcheck::cublas::ops::least_squares
