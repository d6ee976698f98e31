#pragma once

#include <viennacl/matrix.hpp>
#include <viennacl/scalar.hpp>
#include <viennacl/vector.hpp>

#include "backends/worker/job.hpp"

/// Turns a job's run-time choices into the types that ViennaCL dispatches on.
namespace vclcheck {

/// Calls `use` with a function from operand names to matrices, or else to vectors.
template <typename T, typename Use>
void with_operands(Job& job, bool matrices, Use&& use) {
  if (matrices) {
    use([&](const char* name) { return job.matrix<T>(name); });
  } else {
    use([&](const char* name) { return job.vector<T>(name); });
  }
}

template <typename Use>
void with_layout(const Placement& placement, Use&& use) {
  if (placement.row_major) {
    use(viennacl::row_major{});
  } else {
    use(viennacl::column_major{});
  }
}

template <typename T, typename Use>
void with_transposed(const viennacl::matrix_base<T>& matrix, bool transposed, Use&& use) {
  if (transposed) {
    use(viennacl::trans(matrix));
  } else {
    use(matrix);
  }
}

inline bool scalars_on_device(const Job& job) {
  return job.parameters().text("scalars") == "device";
}

/// Host and device scalars take different kernels.
template <typename T, typename Expression>
T evaluate_scalar(const Job& job, const Expression& expression) {
  if (!scalars_on_device(job)) return expression;
  viennacl::scalar<T> value = T{};
  value = expression;
  return value;
}

/// A matrix of its own with the operand's values, for functions that take no views.
template <typename T, typename Layout = viennacl::row_major>
viennacl::matrix<T, Layout> working_copy(Job& job, const std::string& name) {
  const auto source = job.matrix<T>(name);
  viennacl::matrix<T, Layout> copy(source.size1(), source.size2());
  static_cast<viennacl::matrix_base<T>&>(copy) = source;
  return copy;
}

template <typename T>
void assign_result(Job& job, const std::string& name, const viennacl::matrix_base<T>& value) {
  job.matrix<T>(name) = value;
}

template <typename T>
void assign_result(Job& job, const std::string& name, const viennacl::vector_base<T>& value) {
  job.vector<T>(name) = value;
}

}  // namespace vclcheck
