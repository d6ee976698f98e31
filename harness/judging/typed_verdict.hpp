#pragma once

#include "harness/judging/posed_case.hpp"
#include "harness/suite/file_case.hpp"

namespace vclcheck {

struct TypedVerdict {
  ScalarType type;  ///< It may be narrower than the case's.
  NamedCase named;
  PosedCase posed;
  Verdict verdict{};
};

/// Judges a result as computed in `type`. An operation that does not know f16 or bf16 is taken to
/// compute in f32, and to round its result. Throws CaseError, Misfit or std::invalid_argument.
TypedVerdict judged_in(ScalarType type, const FileCase& given, const Operand& result,
                       const Habits& habits = own::usual_habits());

}  // namespace vclcheck
