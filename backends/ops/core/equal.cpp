#include <numeric>

#include "backends/worker/job.hpp"
#include "launch.hpp"

namespace vclcheck::ops::equal {

template <typename T>
void count(Job& job) {
  const char* left = job.has("a") ? "a" : "x";
  const char* right = job.has("a") ? "b" : "y";
  const Placement& a = job.placement(left);
  const Placement& b = job.placement(right);
  const bool relative = job.parameters().text("mode") == "relative";
  const double epsilon = relative ? job.parameters().real("epsilon") : 0;
  const auto u32 = [](std::size_t value) { return static_cast<std::uint32_t>(value); };

  std::vector<std::uint32_t> counts(kStridingGrid.most_items());
  const std::size_t bytes = counts.size() * sizeof(std::uint32_t);
  DeviceMemory counted;
  viennacl::backend::memory_create(counted, bytes, viennacl::context(), counts.data());
  VCLCHECK_LAUNCH(equal, count_differences, T, 0, kStridingGrid, DevicePointer<T>{job.memory(left)},
                  u32(a.offset(0, 0)), u32(a.row_step()), u32(a.col_step()),
                  DevicePointer<T>{job.memory(right)}, u32(b.offset(0, 0)), u32(b.row_step()),
                  u32(b.col_step()), u32(a.rows.size), u32(a.cols.size), u32(relative ? 1 : 0),
                  static_cast<T>(epsilon), static_cast<float>(epsilon),
                  DevicePointer<std::uint32_t>{counted});
  viennacl::backend::memory_read(counted, 0, bytes, counts.data());
  job.store<std::uint32_t>("result", {std::accumulate(counts.begin(), counts.end(), u32(0))});
}

const Implementation kImplementation("equal", [](Job& job) {
  visit_number(job.type(), [&](auto zero) { count<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::equal
