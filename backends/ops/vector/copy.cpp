#include <viennacl/matrix_proxy.hpp>
#include <viennacl/vector_proxy.hpp>

#include "backends/worker/operands.hpp"

// The upload and the download are the ones that users call, on ViennaCL's own containers and
// proxies. Those are filled from the harness's buffers and copied back, guards and all.
namespace vclcheck::ops::copy {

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

/// Calls `use` with the container or proxy that `name` stands for.
template <typename Parent, typename Use, typename... Axes>
void with_proxy(Job& job, const char* name, Use use, const Axes&... axes) {
  const Placement& place = job.placement(name);
  const std::size_t bytes = place.padded_count() * size_of(job.type());
  Parent parent(axes.parent...);
  viennacl::backend::memory_copy(job.memory(name), parent.handle(), 0, 0, bytes);
  if (place.view == View::Full) {
    use(parent);
  } else if (place.view == View::Slice) {
    auto proxy = viennacl::project(parent, slice_of(axes)...);
    use(proxy);
  } else {
    auto proxy = viennacl::project(parent, range_of(axes)...);
    use(proxy);
  }
  viennacl::backend::memory_copy(parent.handle(), job.memory(name), 0, 0, bytes);
}

template <typename T>
void copy_vector(Job& job) {
  const auto at = [&](const char* name, auto use) {
    with_proxy<viennacl::vector<T>>(job, name, use, job.placement(name).rows);
  };
  const std::vector<T> source = job.host_values<T>("source");
  std::vector<T> downloaded = job.host_values<T>("result");
  at("uploaded", [&](auto& proxy) { viennacl::copy(source, proxy); });
  assign_result(job, "copied", job.vector<T>("uploaded"));
  at("copied", [&](auto& proxy) { viennacl::copy(proxy, downloaded); });
  job.store("result", downloaded);
}

template <typename T, typename Layout>
void copy_matrix(Job& job) {
  const auto at = [&](const char* name, auto use) {
    const Placement& place = job.placement(name);
    with_proxy<viennacl::matrix<T, Layout>>(job, name, use, place.rows, place.cols);
  };
  const Placement& shape = job.placement("uploaded");
  const HostMatrix<T> source{shape.rows.size, shape.cols.size, job.host_values<T>("source")};
  HostMatrix<T> downloaded{source.rows, source.cols, job.host_values<T>("result")};
  at("uploaded", [&](auto& proxy) { viennacl::copy(source, proxy); });
  assign_result(job, "copied", job.matrix<T>("uploaded"));
  at("copied", [&](auto& proxy) { viennacl::copy(proxy, downloaded); });
  job.store("result", downloaded.values);
}

const Implementation kImplementation("copy", [](Job& job) {
  const Placement& place = job.placement("uploaded");
  if (place.padded_count() == 0) return;  // An empty ViennaCL container has no memory.
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (place.is_matrix) {
      with_layout(place, [&](auto layout) { copy_matrix<T, decltype(layout)>(job); });
    } else {
      copy_vector<T>(job);
    }
  });
});

}  // namespace vclcheck::ops::copy
