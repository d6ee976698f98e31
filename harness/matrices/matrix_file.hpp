#pragma once

#include <filesystem>
#include <string_view>

#include "reference/cases/case.hpp"

namespace vclcheck {

/// What is wrong with a file's content. Line 0 stands for the file as a whole.
struct FormatError : std::runtime_error {
  FormatError(std::size_t line_number, const std::string& message)
      : std::runtime_error(message), line(line_number) {}
  std::size_t line;
};

// The parsers throw FormatError, and allocate only what the content's size justifies.
Operand parse_matrix_market(std::string_view content);
Operand parse_npy(std::string_view content);
Operand parse_table(std::string_view content);

// Both keep every value exactly.
std::string npy_content(const Array& array);
std::string matrix_market_content(const Operand& sparse);

/// Reads a file by its extension. Throws InputError.
Operand read_matrix_file(const std::filesystem::path& path);
/// Reads the file now to check it, and again whenever its values have left a small cache.
Literal literal_from_file(const std::filesystem::path& path);

}  // namespace vclcheck
