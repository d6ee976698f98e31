#pragma once

#include "harness/judging/posed_case.hpp"

namespace vclcheck {

/// Judges a result from a file, which may have fewer digits than were computed. It passes if it is
/// right to the digits that it has. `narrowed_to` is a binary type that it was rounded to, if that
/// is narrower than the case's. Throws std::invalid_argument if the values do not suit the case.
Verdict verdict_on_saved(const Case& checked_case, PosedCase& posed, const Operand& result,
                         std::optional<ScalarType> narrowed_to);

}  // namespace vclcheck
