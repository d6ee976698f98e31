#pragma once

#include "harness/suite/own_library.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck::own {

/// To the first of the entries that fits.
Route route_in(const std::string& library, const std::vector<const Entry*>& entries, const Case& c);

}  // namespace vclcheck::own
