#pragma once

#include "harness/suite/file_case.hpp"
#include "harness/targets/bound_target.hpp"

/// The ways in which `try` computes one result.
namespace vclcheck {

struct Way {
  std::string name;  ///< Empty for the operation as it was asked for.
  Case written;
};

/// Says what it finds out about the matrix. Throws CaseError.
std::vector<Way> ways_to_try(const FileCase& given, ScalarType type);

/// Says how well the first operand can be inverted, if that is what the case does.
void describe_conditioning(const Case& c, const std::vector<BoundTarget>& targets);

/// The same case for one matrix of its batch.
Case one_matrix_of(const Case& c, std::size_t matrix);

}  // namespace vclcheck
