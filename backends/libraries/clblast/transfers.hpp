#pragma once

#include "backends/worker/job.hpp"
#include "protocol/contract.hpp"

/// CLBlast leaves transfers to its caller. `elements` are those of an operand, row by row.
namespace vclcheck::clblast {

void upload(const Job& job, contract::Role role, const Bytes& elements);
Bytes download(const Job& job, contract::Role role);

/// For routines that can only add to their result. It becomes -0, the one value whose addition
/// changes nothing, not even the sign of a zero.
void clear(const Job& job, contract::Role role);

}  // namespace vclcheck::clblast
