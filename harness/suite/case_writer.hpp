#pragma once

#include <filesystem>

#include "reference/cases/case.hpp"

namespace vclcheck {

/// With its quotes.
std::string toml_text(const std::string& text);
std::string toml_value(const Value& value);

/// Where a file that belongs to a written case lies: NAME beside case.toml, and else CASE.NAME.
std::filesystem::path file_beside(const std::filesystem::path& case_file, const std::string& name);

/// Writes a case file, with the exact inputs inline or in files beside it.
void write_case(const std::filesystem::path& path, const std::string& name, const Case& c,
                const Inputs& inputs, const std::string& comment = "");

/// Removes what `write_case` has written.
void remove_case(const std::filesystem::path& path, const Case& c);

}  // namespace vclcheck
