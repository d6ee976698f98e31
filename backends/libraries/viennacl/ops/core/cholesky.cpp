#include "backends/libraries/viennacl/kernels/cholesky_sizes.h"
#include "backends/libraries/viennacl/offers.hpp"
#include "launch.hpp"
#include "protocol/ops/solvers.hpp"

#ifdef VIENNACL_WITH_OPENMP
#include "backends/libraries/viennacl/openmp/cholesky_lanes.hpp"
#endif

namespace vclcheck::ops::cholesky {

using contract::CholeskyInverse;

/// Operand `a` has one row per matrix: row-major is array-of-structs, column-major the other.
template <typename T, int Order>
void invert_with_kernel(Job& job, Role flags_role, int order) {
  const Placement& place = job.placement(kA);
  const DevicePointer<T> data{handle_of(job, kA)};
  const DevicePointer<std::uint32_t> flags{handle_of(job, flags_role)};
#ifdef VIENNACL_WITH_OPENMP
  lanes::invert_batch<T, Order>({backend::native(data), backend::native(flags), place.rows.size,
                                 place.row_step(), place.col_step(), order});
#else
  const auto batch = static_cast<std::uint32_t>(place.rows.size);
  const Grid grid{place.rows.size, PREFERRED_GROUP_SIZE, sizeof(T) * TILE_PITCH};
  if (place.row_major && Order > 0) {
    VCLCHECK_LAUNCH(cholesky, invert_tiled, T, Order, grid, data, flags, batch);
  } else {
    VCLCHECK_LAUNCH(cholesky, invert_strided, T, Order, grid, data, flags, batch,
                    static_cast<std::uint32_t>(place.row_step()),
                    static_cast<std::uint32_t>(place.col_step()), order);
  }
#endif
}

#ifndef VIENNACL_WITH_OPENMP
/// Does nothing, and says so, if a work-group cannot hold an item for each column.
template <typename T, int Order>
bool invert_by_columns(Job& job, Role flags_role, int order) {
  const Placement& place = job.placement(kA);
  Grid grid{1, PREFERRED_GROUP_SIZE, sizeof(T) * (Order / 2 + 6)};
  grid.group_size = VCLCHECK_GROUP_SIZE(cholesky_columns, invert_by_columns, T, Order, grid);
  const std::size_t members = grid.group_size / static_cast<std::size_t>(order);
  if (members == 0) return false;
  grid.items = (place.rows.size + members - 1) / members * grid.group_size;
  VCLCHECK_LAUNCH(
      cholesky_columns, invert_by_columns, T, Order, grid, DevicePointer<T>{handle_of(job, kA)},
      DevicePointer<std::uint32_t>{handle_of(job, flags_role)},
      static_cast<std::uint32_t>(place.rows.size), static_cast<std::uint32_t>(place.row_step()),
      static_cast<std::uint32_t>(place.col_step()), static_cast<std::uint32_t>(order));
  return true;
}
#endif

template <typename T>
void invert_large(Job& job, Role flags_role, int order) {
#ifndef VIENNACL_WITH_OPENMP
  const auto by_columns = order <= LARGEST_ORDER / 2 ? invert_by_columns<T, LARGEST_ORDER / 2>
                                                     : invert_by_columns<T, LARGEST_ORDER>;
  if (by_columns(job, flags_role, order)) return;
#endif
  invert_with_kernel<T, 0>(job, flags_role, order);
}

template <typename T, int Order = LARGEST_UNROLLED_ORDER>
void invert(Job& job, Role flags_role, int order) {
  if constexpr (Order == 0) {
    invert_large<T>(job, flags_role, order);
  } else if (order == Order) {
    invert_with_kernel<T, Order>(job, flags_role, order);
  } else {
    invert<T, Order - 1>(job, flags_role, order);
  }
}

void run(Job& job, const CholeskyInverse& call) {
  if (job.placement(kA).count() == 0) return;
  visit_real(job.type(), [&](auto zero) {
    const auto order = static_cast<int>(call.n);
    invert<decltype(zero)>(job, CholeskyInverse::kIndefinite, order);
    if (call.round_trip) invert<decltype(zero)>(job, CholeskyInverse::kIndefiniteAgain, order);
  });
}

const Implementation kCholeskyInverse(
    [] { return for_reals<CholeskyInverse>().at_most(&CholeskyInverse::n, LARGEST_ORDER); }, run);

}  // namespace vclcheck::ops::cholesky
