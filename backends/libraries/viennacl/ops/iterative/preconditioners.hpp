#pragma once

#include "backends/libraries/viennacl/ops/sparse/upload.hpp"
#include "protocol/ops/iterative.hpp"

namespace vclcheck::ops::iterative {

/// One type for them all, so that each solver is compiled once for each format.
template <typename T>
struct Preconditioner {
  std::function<void(viennacl::vector<T>&)> apply;
};

/// Of the job's operand `a`.
template <typename T>
Preconditioner<T> preconditioner_of(Job& job, const contract::Preconditioning& call);

inline sparse::Operand system_matrix(std::size_t n) {
  return sparse::operand_a(n, contract::SparseSource::Map);
}

}  // namespace vclcheck::ops::iterative
