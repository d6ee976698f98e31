#include <viennacl/matrix_proxy.hpp>
#include <viennacl/vector_proxy.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

// The upload and the download are the ones that users call, on ViennaCL's own containers and
// proxies. Those are filled from the harness's buffers and copied back, guards and all.
namespace vclcheck::ops::copy {

using contract::Copy;

/// The dense host matrix that viennacl::copy expects.
template <typename T>
struct HostMatrix {
  using size_type = std::size_t;
  std::size_t rows;
  std::size_t cols;
  std::vector<T> values;

  [[nodiscard]] std::size_t size1() const { return rows; }
  [[nodiscard]] std::size_t size2() const { return cols; }
  T& operator()(std::size_t i, std::size_t j) { return values[i * cols + j]; }
  // ViennaCL returns this value by reference.
  const T& operator()(std::size_t i, std::size_t j) const { return values[i * cols + j]; }
};

inline viennacl::range range_of(const Axis& axis) {
  return {axis.start, axis.start + axis.size};
}
inline viennacl::slice slice_of(const Axis& axis) {
  return {axis.start, axis.stride, axis.size};
}

/// Calls `use` with the container or proxy that `role` stands for.
template <typename Parent, typename Use, typename... Axes>
void with_proxy(Job& job, Role role, Use use, const Axes&... axes) {
  const Placement& place = job.placement(role);
  const std::size_t bytes = place.padded_count() * size_of(job.type());
  Parent parent(axes.parent...);
  viennacl::backend::memory_copy(handle_of(job, role), parent.handle(), 0, 0, bytes);
  switch (place.view) {
    case View::Full:
      use(parent);
      break;
    case View::Slice: {
      auto proxy = viennacl::project(parent, slice_of(axes)...);
      use(proxy);
      break;
    }
    case View::Range:
    case View::Corner: {
      auto proxy = viennacl::project(parent, range_of(axes)...);
      use(proxy);
      break;
    }
  }
  viennacl::backend::memory_copy(parent.handle(), handle_of(job, role), 0, 0, bytes);
}

template <typename T>
void copy_vector(Job& job) {
  const auto at = [&](Role role, auto use) {
    with_proxy<viennacl::vector<T>>(job, role, use, job.placement(role).rows);
  };
  at(Copy::kUploaded,
     [&](auto& proxy) { viennacl::copy(job.host_values<T>(Copy::kSource), proxy); });
  std::vector<T> downloaded = job.host_values<T>(kResult);
  assign_result(job, Copy::kCopied, vector_of<T>(job, Copy::kUploaded));
  at(Copy::kCopied, [&](auto& proxy) { viennacl::copy(proxy, downloaded); });
  job.store(kResult, downloaded);
}

template <typename T, typename Layout>
void copy_matrix(Job& job) {
  const auto at = [&](Role role, auto use) {
    const Placement& place = job.placement(role);
    with_proxy<viennacl::matrix<T, Layout>>(job, role, use, place.rows, place.cols);
  };
  const Placement& shape = job.placement(Copy::kUploaded);
  const auto sent = [&](Role role) {
    return HostMatrix<T>{shape.rows.size, shape.cols.size, job.host_values<T>(role)};
  };
  at(Copy::kUploaded, [&](auto& proxy) { viennacl::copy(sent(Copy::kSource), proxy); });
  HostMatrix<T> downloaded = sent(kResult);
  assign_result(job, Copy::kCopied, matrix_of<T>(job, Copy::kUploaded));
  at(Copy::kCopied, [&](auto& proxy) { viennacl::copy(proxy, downloaded); });
  job.store(kResult, downloaded.values);
}

void run(Job& job, const Copy& call) {
  const Placement& place = job.placement(Copy::kUploaded);
  if (place.padded_count() == 0) return;  // An empty ViennaCL container has no memory.
  with_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (call.matrices) {
      with_layout(place, [&](auto layout) { copy_matrix<T, decltype(layout)>(job); });
    } else {
      copy_vector<T>(job);
    }
  });
}

const Implementation kCopy(for_numbers<Copy>, run);

}  // namespace vclcheck::ops::copy
