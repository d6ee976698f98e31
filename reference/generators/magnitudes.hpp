#pragma once

#include "reference/generators/generator.hpp"

namespace vclcheck {

/// The choices of `near`.
std::vector<std::string> magnitude_names();

/// What `scale` and `near` multiply the values by. `first` is the case's first operand.
double scale_factor(const Parameters& parameters, ScalarType type, const Array* first);

}  // namespace vclcheck
