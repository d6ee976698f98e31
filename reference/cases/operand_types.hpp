#pragma once

#include "reference/cases/operation.hpp"

/// `types`, by which a case sets operands and the result apart from its `type`.
namespace vclcheck {

/// One for each of the operands, and one for the result.
std::vector<Parameter> type_parameters(std::vector<std::string> operands);
bool is_type_parameter(const Parameter& parameter);

/// Nothing if it is the case's.
std::optional<ScalarType> own_type(const Case& c, const std::string& operand);
ScalarType type_of(const Case& c, const std::string& operand);
bool mixes_types(const Case& c);

/// The type of scalars such as alpha. Beside short or mixed operands, code takes them in 32 bits.
/// Only a plain product in f16 or bf16 has them in that type.
ScalarType type_of_scalars(const Case& c);

/// As the case holds it, which for a scalar is rounded.
std::optional<Value> default_in(const Case& c, const Parameter& parameter);

}  // namespace vclcheck
