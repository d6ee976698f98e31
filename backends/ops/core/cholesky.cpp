#include "backends/kernels/cholesky_sizes.h"
#include "backends/worker/job.hpp"
#include "launch.hpp"

#ifdef VIENNACL_WITH_OPENMP
#include "backends/openmp/cholesky_lanes.hpp"
#endif

namespace vclcheck::ops::cholesky {

/// Operand `a` has one row per matrix: row-major is array-of-structs, column-major the other.
template <typename T, int Order>
void invert_with_kernel(Job& job, const char* flags_name, int order) {
  const Placement& place = job.placement("a");
  const DevicePointer<T> data{job.memory("a")};
  const DevicePointer<std::uint32_t> flags{job.memory(flags_name)};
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

template <typename T, int Order = LARGEST_UNROLLED_ORDER>
void invert(Job& job, const char* flags_name, int order) {
  if (order == Order || Order == 0) {
    invert_with_kernel<T, Order>(job, flags_name, order);
  } else if constexpr (Order > 0) {
    invert<T, Order - 1>(job, flags_name, order);
  }
}

const Implementation kImplementation("cholesky_inverse", [](Job& job) {
  if (job.placement("a").count() == 0) return;
  visit_real(job.type(), [&](auto zero) {
    const auto order = static_cast<int>(job.parameters().integer("n"));
    invert<decltype(zero)>(job, "indefinite", order);
    if (job.has("indefinite_again")) invert<decltype(zero)>(job, "indefinite_again", order);
  });
});

}  // namespace vclcheck::ops::cholesky
