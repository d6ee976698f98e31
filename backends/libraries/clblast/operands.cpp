#include "backends/libraries/clblast/operands.hpp"

#include "backends/apis/opencl/context.hpp"

namespace vclcheck::clblast {

Operand operand(const Job& job, Role role) {
  const Placement& place = job.placement(role);
  if (place.count() * place.batch == 0) throw Unsupported("CLBlast refuses a size of zero");
  return {opencl::buffer_of(job.memory(role)), place.first(),
          place.is_matrix ? place.leading_dimension() : place.rows.stride};
}

std::tuple<cl_mem, std::size_t> number(const Job& job, Role role) {
  return {opencl::buffer_of(job.memory(role)), job.placement(role).first()};
}

std::size_t length(const Job& job, Role role) {
  return job.placement(role).rows.size;
}

std::tuple<std::size_t, std::size_t> shape(const Job& job, Role role) {
  return {job.placement(role).rows.size, job.placement(role).cols.size};
}

CLBlastLayout layout(const Job& job, Role role) {
  return job.placement(role).row_major ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor;
}

// Read in the other layout, a matrix is its transpose.
CLBlastTranspose transposition(const Job& job, Role role, contract::Transposition op, Role leader) {
  const bool transposed = op.transposed == (layout(job, role) == layout(job, leader));
  if (!op.conjugated) return transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
  if (!transposed)
    throw Unsupported("CLBlast has no conjugate transpose of a matrix in another layout");
  return CLBlastTransposeConjugate;
}

CLBlastSide side(contract::Side choice) {
  switch (choice) {
    case contract::Side::Left:
      return CLBlastSideLeft;
    case contract::Side::Right:
      return CLBlastSideRight;
  }
  throw std::logic_error("unknown side");
}

CLBlastTriangle triangle(contract::Half half) {
  switch (half) {
    case contract::Half::Lower:
      return CLBlastTriangleLower;
    case contract::Half::Upper:
      return CLBlastTriangleUpper;
  }
  throw std::logic_error("unknown half");
}

// The contract names a triangle of op(a), and CLBlast one of a.
std::tuple<CLBlastTriangle, CLBlastTranspose, CLBlastDiagonal> triangular(
    const Job& job, const contract::TriangularOperation& call, Role leader) {
  const CLBlastTranspose op = transposition(job, kA, call.op_a, leader);
  const bool lower = is_lower(call.triangle) == (op == CLBlastTransposeNo);
  return {lower ? CLBlastTriangleLower : CLBlastTriangleUpper, op,
          is_unit(call.triangle) ? CLBlastDiagonalUnit : CLBlastDiagonalNonUnit};
}

}  // namespace vclcheck::clblast
