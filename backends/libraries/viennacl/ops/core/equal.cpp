#include <numeric>

#include "backends/libraries/viennacl/offers.hpp"
#include "launch.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::ops::equal {

bool is_relative(contract::Equal::Mode mode) {
  switch (mode) {
    case contract::Equal::Mode::Exact:
      return false;
    case contract::Equal::Mode::Relative:
      return true;
  }
  throw std::logic_error("unknown mode");
}

template <typename T>
void count(Job& job, const contract::Equal& call) {
  const Role left = call.first();
  const Role right = call.second();
  const Placement& a = job.placement(left);
  const Placement& b = job.placement(right);
  const bool relative = is_relative(call.mode);
  const double epsilon = relative ? call.epsilon : 0;
  const auto u32 = [](std::size_t value) { return static_cast<std::uint32_t>(value); };

  std::vector<std::uint32_t> counts(kStridingGrid.most_items());
  const std::size_t bytes = counts.size() * sizeof(std::uint32_t);
  Handle counted;
  viennacl::backend::memory_create(counted, bytes, viennacl::context(), counts.data());
  VCLCHECK_LAUNCH(equal, count_differences, T, 0, kStridingGrid,
                  DevicePointer<T>{handle_of(job, left)}, u32(a.offset(0, 0)), u32(a.row_step()),
                  u32(a.col_step()), DevicePointer<T>{handle_of(job, right)}, u32(b.offset(0, 0)),
                  u32(b.row_step()), u32(b.col_step()), u32(a.rows.size), u32(a.cols.size),
                  u32(relative ? 1 : 0), static_cast<T>(epsilon), static_cast<float>(epsilon),
                  DevicePointer<std::uint32_t>{counted});
  viennacl::backend::memory_read(counted, 0, bytes, counts.data());
  job.store<std::uint32_t>(kResult, {std::accumulate(counts.begin(), counts.end(), u32(0))});
}

void run(Job& job, const contract::Equal& call) {
  with_number(job.type(), [&](auto zero) { count<decltype(zero)>(job, call); });
}

const Implementation kEqual(for_numbers<contract::Equal>, run);

}  // namespace vclcheck::ops::equal
