#pragma once

#include <viennacl/matrix.hpp>
#include <viennacl/scalar.hpp>
#include <viennacl/vector.hpp>

#include "backends/libraries/viennacl/memory.hpp"
#include "backends/libraries/viennacl/offers.hpp"
#include "protocol/ops/common.hpp"

/// Turns a job's run-time choices into the types that ViennaCL dispatches on.
namespace vclcheck::ops {

template <typename T>
T scalar_of(Scalar value) {
  return static_cast<T>(value.real());
}

template <typename T>
viennacl::vector_base<T> vector_of(const Job& job, Role role) {
  const Axis& axis = job.placement(role).rows;
  return viennacl::vector_base<T>(handle_of(job, role), axis.size, axis.start, axis.stride);
}

template <typename T>
viennacl::matrix_base<T> matrix_of(const Job& job, Role role) {
  const Placement& p = job.placement(role);
  return viennacl::matrix_base<T>(handle_of(job, role), p.rows.size, p.rows.start, p.rows.stride,
                                  p.rows.padded, p.cols.size, p.cols.start, p.cols.stride,
                                  p.cols.padded, p.row_major);
}

template <typename T>
T element_of(const viennacl::vector_base<T>& vector, std::size_t index) {
  return vector[index];
}

/// Calls `use` with a function from roles to matrices, or else to vectors.
template <typename T, typename Use>
void with_operands(Job& job, bool matrices, Use&& use) {
  if (matrices) {
    use([&](Role role) { return matrix_of<T>(job, role); });
  } else {
    use([&](Role role) { return vector_of<T>(job, role); });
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

/// Host and device scalars take different kernels.
template <typename T, typename Expression>
T evaluate_scalar(contract::Scalars scalars, const Expression& expression) {
  switch (scalars) {
    case contract::Scalars::Host:
      return expression;
    case contract::Scalars::Device: {
      viennacl::scalar<T> value = T{};
      value = expression;
      return value;
    }
  }
  throw std::logic_error("unknown place for scalars");
}

/// A matrix of its own with the operand's values, for functions that take no views.
template <typename T, typename Layout = viennacl::row_major>
viennacl::matrix<T, Layout> working_copy(Job& job, Role role) {
  const auto source = matrix_of<T>(job, role);
  viennacl::matrix<T, Layout> copy(source.size1(), source.size2());
  static_cast<viennacl::matrix_base<T>&>(copy) = source;
  return copy;
}

template <typename T>
void assign_result(Job& job, Role role, const viennacl::matrix_base<T>& value) {
  matrix_of<T>(job, role) = value;
}

template <typename T>
void assign_result(Job& job, Role role, const viennacl::vector_base<T>& value) {
  vector_of<T>(job, role) = value;
}

}  // namespace vclcheck::ops
