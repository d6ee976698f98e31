#pragma once

#include "backends/libraries/clblast/routine.hpp"

/// Routines that several operations are made of.
namespace vclcheck::clblast {

inline constexpr auto kCopy = CLBLAST_ALL(copy);
inline constexpr auto kScal = CLBLAST_ALL(scal);
inline constexpr auto kOmatcopy = CLBLAST_ALL(omatcopy);

inline void copy_vector(const Job& job, Role from, Role to) {
  enqueue(job, kCopy, length(job, from), operand(job, from), operand(job, to));
}

inline void scale_vector(const Job& job, Scalar alpha, Role role) {
  enqueue(job, kScal, length(job, role), alpha, operand(job, role));
}

/// to = alpha op(from).
inline void copy_matrix(const Job& job, Scalar alpha, contract::Transposition op, Role from,
                        Role to) {
  enqueue(job, kOmatcopy, layout(job, from), transposition(job, to, op, from), shape(job, from),
          alpha, operand(job, from), operand(job, to));
}

}  // namespace vclcheck::clblast
