#pragma once

#include <filesystem>

#include "reference/cases/case.hpp"

namespace vclcheck {

/// Writes `case.toml` into `folder`, with the exact inputs inline or in files beside it.
void write_case(const std::filesystem::path& folder, const std::string& name, const Case& c,
                const Inputs& inputs);

}  // namespace vclcheck
