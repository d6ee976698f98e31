#pragma once

#include <string>
#include <vector>

#include "reference/cases/case.hpp"

namespace vclcheck {

/// A name with everything but letters, digits and `._-` percent-encoded.
std::string id_part(const std::string& name);

/// The last part of a resolved case's id, such as `f32.row.n33.method-cholesky.a-graded`. It shows
/// what differs from the defaults, and so does not depend on how the file spelt it.
std::string parameter_id(const Case& c);

/// What a case file may set for the case's operation, without the sizes that are derived.
std::vector<Parameter> declared_parameters(const Case& c);

}  // namespace vclcheck
