#pragma once

#include <boost/multiprecision/cpp_bin_float.hpp>

namespace vclcheck {

/// The reference's number type where long double is too short.
using SoftwareWide = boost::multiprecision::cpp_bin_float_quad;

// Boost's own versions give up on large angles and miss IEEE 754's rules for a negative base.
// Unqualified calls prefer these, which hold for every argument that a double can be.
SoftwareWide sin(const SoftwareWide& angle);
SoftwareWide cos(const SoftwareWide& angle);
SoftwareWide tan(const SoftwareWide& angle);
SoftwareWide pow(const SoftwareWide& base, const SoftwareWide& exponent);

}  // namespace vclcheck
