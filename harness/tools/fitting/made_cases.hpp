#pragma once

#include "harness/tools/fitting/own_cases.hpp"

namespace vclcheck {

/// How their ids start.
inline constexpr const char* kMadeCases = "made";

/// Appends cases that are made for the code: of one, two and many tiles; huge ones for a kernel;
/// and drawn ones where no shipped case fits. `cases` are the shipped and the fitted ones.
void add_made_cases(const Bindings& bindings, const std::filesystem::path& library_file,
                    std::vector<NamedCase>& cases);

}  // namespace vclcheck
