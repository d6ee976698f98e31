#pragma once

#include "harness/suite/file_case.hpp"

namespace vclcheck {

/// The types that a result may have been computed in, as far as the files tell. The first is the
/// likeliest.
std::vector<ScalarType> possible_types(const FileCase& given, const Operand& result);

/// f64, or c64 where the operation or the operands are complex.
ScalarType widest_type(const FileCase& given);

}  // namespace vclcheck
