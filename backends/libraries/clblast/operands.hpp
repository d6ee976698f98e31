#pragma once

#include <clblast_c.h>

#include <tuple>

#include "backends/worker/job.hpp"
#include "protocol/ops/common.hpp"

/// Turns a job's operands and a contract's choices into CLBlast's arguments.
namespace vclcheck::clblast {

using contract::kA;
using contract::kB;
using contract::kResult;
using contract::kX;
using contract::kY;
using contract::Role;

/// A buffer, an offset, and the increment or leading dimension.
using Operand = std::tuple<cl_mem, std::size_t, std::size_t>;

/// Throws Unsupported for an empty one, which CLBlast refuses by design.
Operand operand(const Job& job, Role role);
/// The buffer and the offset of one number.
std::tuple<cl_mem, std::size_t> number(const Job& job, Role role);
/// The length of a vector.
std::size_t length(const Job& job, Role role);
/// The rows and the columns of a matrix.
std::tuple<std::size_t, std::size_t> shape(const Job& job, Role role);

CLBlastLayout layout(const Job& job, Role role);
/// What makes op(operand) of the operand, in a call that has the layout of `leader`.
CLBlastTranspose transposition(const Job& job, Role role, contract::Transposition op, Role leader);
CLBlastSide side(contract::Side choice);
CLBlastTriangle triangle(contract::Half half);

/// The triangle, the transposition and the diagonal of `a`, in a call with the layout of `leader`.
std::tuple<CLBlastTriangle, CLBlastTranspose, CLBlastDiagonal> triangular(
    const Job& job, const contract::TriangularOperation& call, Role leader);

}  // namespace vclcheck::clblast
