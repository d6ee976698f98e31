#pragma once

#include "reference/array.hpp"

namespace vclcheck {

/// Where the wrong elements lie, such as "3 of 390 values are wrong, all in the last column". Empty
/// for a single one. `elements` ascend, and `extent` is that of all `matrices`.
std::string pattern_of(const std::vector<std::size_t>& elements, Extent extent,
                       std::size_t matrices);

}  // namespace vclcheck
