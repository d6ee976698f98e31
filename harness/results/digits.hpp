#pragma once

#include "harness/results/report.hpp"

namespace vclcheck {

/// Guaranteed digits to one decimal. What is under one stays so, since that means inconclusive.
double rounded_digits(double digits);
/// The decimal digits of the whole type, which an exact check guarantees.
double digits_of_type(const std::string& type);

}  // namespace vclcheck
