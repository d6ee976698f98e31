#pragma once

#include "harness/suite/toml_file.hpp"
#include "reference/cases/case.hpp"

namespace vclcheck {

/// The values under `key`: a number, a list, a list of rows, or `{ file = "..." }`.
Literal read_literal(const TomlFile& file, const std::string& key, const toml::node& node);

}  // namespace vclcheck
