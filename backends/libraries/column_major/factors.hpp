#pragma once

#include "backends/libraries/column_major/flags.hpp"
#include "backends/libraries/column_major/moves.hpp"
#include "protocol/ops/solvers.hpp"

/// The arguments and results of routines in the style of LAPACK.
namespace vclcheck::column_major {

/// Copies a into `role`, where a routine then works in place, among that operand's guards.
inline Matrix copy_of_a_in(const Job& job, const std::string& role) {
  const Matrix target = matrix_of(job, role);
  copy(matrix_of(job, contract::kA), target);
  return target;
}

/// For matrices that are sent column by column.
inline Uplo uplo_of(contract::Half half) {
  return half == contract::Half::Lower ? Uplo::Lower : Uplo::Upper;
}

/// `pivots` count from 1.
template <typename Integer>
void store_pivots(Job& job, const std::vector<Integer>& pivots) {
  std::vector<std::int64_t> from_zero(pivots.begin(), pivots.end());
  for (std::int64_t& pivot : from_zero) --pivot;
  job.store(contract::Lu::kPivots, from_zero);
}

/// `infos` are those of potrf.
inline void store_indefinite(Job& job, const std::string& role, const std::vector<int>& infos) {
  std::vector<std::uint32_t> flags(infos.size());
  std::transform(infos.begin(), infos.end(), flags.begin(),
                 [](int info) { return info > 0 ? 1U : 0U; });
  job.store(role, flags);
}

/// Each matrix is seen transposed, and so is its inverse.
inline Matrix array_of_structs(const Job& job, const contract::CholeskyInverse& call) {
  const auto n = static_cast<Index>(call.n);
  return {first_element(job, contract::kA), job.type(), n, n, std::max<Index>(n, 1), true,
          static_cast<Index>(call.batch),   n * n};
}

/// Calls `solve` with the right-hand sides in `result` as columns. LAPACK takes no increment, so a
/// vector that has one is gathered first.
template <typename Solve>
void with_right_hand_sides(const Job& job, const contract::Solve& call, Solve solve) {
  const Matrix given = matrix_of(job, contract::kResult);
  if (call.on_matrix) return solve(given);
  const auto as_column = [](const Matrix& row) {
    return Matrix{row.data, row.type, row.cols, 1, std::max<Index>(row.cols, 1)};
  };
  if (given.ld == 1) return solve(as_column(given));
  const Scratch gathered(job, given);
  solve(as_column(gathered.matrix()));
  copy(gathered.matrix(), given);
}

/// Calls `solve` with a copy of a, and with room for the longer of the right-hand sides and the
/// solutions, which take their place. Those then go into `result`.
template <typename Solve>
void with_least_squares(const Job& job, const contract::LeastSquares& call, Solve solve) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const Matrix given = matrix_of(job, call.on_matrix ? contract::kB : contract::kY);
  const Scratch room(job, a.type, std::max(a.rows, a.cols), call.on_matrix ? given.cols : 1);
  const Matrix& b = room.matrix();
  // A vector is a row.
  const auto first_rows = [&](Index count) {
    return call.on_matrix ? Matrix{b.data, b.type, count, b.cols, b.ld}
                          : Matrix{b.data, b.type, 1, count, 1};
  };
  zero(b);
  copy(given, first_rows(a.rows));
  solve(a, b);
  copy(first_rows(a.cols), matrix_of(job, contract::kResult));
}

/// Makes `sigma` zero, with `values` on its diagonal.
inline void spread_diagonal(const Scratch& values, const Matrix& sigma) {
  zero(sigma);
  copy({values.data(), sigma.type, 1, values.matrix().rows, 1}, sigma.diagonal());
}

/// For the iterations, where a positive info leaves no result.
inline void require_convergence(const char* routine, int info) {
  if (info > 0) {
    throw std::runtime_error(std::string(routine) + " did not converge: info is " +
                             std::to_string(info));
  }
}

}  // namespace vclcheck::column_major
