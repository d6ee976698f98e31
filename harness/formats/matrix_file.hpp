#pragma once

#include <filesystem>
#include <string_view>

#include "harness/formats/file_keys.hpp"
#include "reference/cases/case.hpp"

namespace vclcheck {

/// What is wrong with a file's content, or in doubt. Line 0 stands for the file as a whole.
struct FormatError : std::runtime_error {
  FormatError(std::size_t line_number, const std::string& message, std::string key_to_set = "")
      : std::runtime_error(message), line(line_number), setting(std::move(key_to_set)) {}
  std::size_t line;
  std::string setting;  ///< One that the message suggests, such as `header = true`.
};

/// The content can be read in several ways, each of which some keys select.
struct Doubt : FormatError {
  enum class Lean {
    None,
    ToFirst,      ///< The first reading is an ordinary table.
    OnlyAsVector  ///< The readings are columns, but this may also be a table with cells missing.
  };

  Doubt(std::size_t line_number, const std::string& message, std::string key_to_set,
        std::vector<FileKeys> keys_of_readings, Lean leaning = Lean::None)
      : FormatError(line_number, message, std::move(key_to_set)),
        readings(std::move(keys_of_readings)),
        lean(leaning) {}
  std::vector<FileKeys> readings;
  Lean lean;
};

// The parsers throw FormatError, and allocate only what the content's size justifies.
Operand parse_matrix_market(std::string_view content);
Operand parse_harwell_boeing(std::string_view content);
Operand parse_npy(std::string_view content);
Operand parse_npz(std::string_view content, const FileKeys& keys);
/// Any of the three forms below, or Matrix Market.
Operand parse_text(std::string_view content, const FileKeys& keys);
Operand parse_table(std::string_view content, const FileKeys& keys);
/// Nothing, unless the content is from Octave's `save`.
std::optional<Operand> parse_octave(std::string_view content, const FileKeys& keys);
/// Nothing, unless it is what uBLAS, ViennaCL, OpenCV, NumPy, Armadillo or PETSc print.
std::optional<Operand> parse_printed(std::string_view content, const FileKeys& keys);

/// The size of the .npy file that starts so. Refuses one that is too large.
std::uintmax_t announced_npy_size(std::string_view start);
/// The text in a .npy file that holds one byte string or Unicode string in ASCII.
std::string npy_text(std::string_view content);
/// Which of the arrays of one file `keys` selects.
std::size_t chosen_array(const std::vector<std::string>& names, const FileKeys& keys);

// These keep every value exactly. With `matrices`, the array's rows are a stack of so many.
std::string npy_content(const Array& array, const Leading& leading = {});
std::string matrix_market_content(const Operand& sparse);

/// Reads the file now, by its extension, and again whenever its values have left a small cache.
/// If it is ambiguous, the literal holds every reading. Throws InputError.
Literal literal_from_file(const MatrixFile& file);

}  // namespace vclcheck
