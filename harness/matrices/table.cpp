// .csv and .txt files, as spreadsheets, MATLAB, NumPy, pandas and R save them.

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/matrices/lines.hpp"
#include "harness/matrices/matrix_file.hpp"
#include "harness/matrices/numbers.hpp"
#include "harness/support/text.hpp"

namespace vclcheck {
namespace {

using Cells = std::vector<std::string_view>;

struct Row {
  std::size_t line = 0;
  std::string_view text;
};

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

std::string_view unquoted(std::string_view cell) {
  cell = trimmed(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// A space as the separator stands for any run of spaces and tabs.
Cells cells_of(std::string_view text, char separator) {
  Cells cells;
  bool in_quotes = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size()) {
      if (text[i] == '"') in_quotes = !in_quotes;
      if (in_quotes || (text[i] != separator && (separator != ' ' || text[i] != '\t'))) continue;
    }
    if (separator != ' ' || i > start) cells.push_back(unquoted(text.substr(start, i - start)));
    start = i + 1;
  }
  return cells;
}

char separator_of(std::string_view row) {
  for (const char candidate : {';', '\t', ','}) {
    // Tabs that only line up columns are no separators.
    const bool pads =
        candidate == '\t' && (boost::contains(row, ",\t") || boost::contains(row, " "));
    if (cells_of(row, candidate).size() > 1 && !pads) return candidate;
  }
  return ' ';
}

/// Whether a cell may head a column: it is neither a number, a mistyped one, nor a missing one.
bool is_label(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kMissing{"na", "n/a", "null", "none", "true", "false"};
  if (cell.empty()) return true;
  return !is_digit(cell[0]) && !boost::is_any_of("+-.#?")(cell[0]) &&
         !(cell.size() > 1 && is_digit(cell[1]) && !boost::is_alpha()(cell[0])) &&
         !boost::starts_with(cell, "\u2212") && !parse_real_or_complex(cell, 0) &&
         !contains(kMissing, boost::to_lower_copy(std::string(cell)));
}

bool is_comment(std::string_view text) {
  text = trimmed(text);
  // #N/A, #DIV/0! and their kin are a spreadsheet's failed formulas.
  const std::string_view first = text.substr(0, text.find_first_of(",;\t "));
  const bool failed_formula =
      first == "#N/A" || boost::ends_with(first, "!") || boost::ends_with(first, "?");
  return (boost::starts_with(text, "#") && !failed_formula) || boost::starts_with(text, "%");
}

bool is_blank(const Row& row) {
  return trimmed(row.text).find_first_not_of(",; \t\"") == std::string_view::npos;
}

class TableReader {
 public:
  explicit TableReader(std::string_view content) {
    for (Lines lines(content); const auto line = lines.next();) {
      if (!is_comment(*line)) rows_.push_back({lines.number(), *line});
    }
    while (!rows_.empty() && is_blank(rows_.back())) rows_.pop_back();
    if (rows_.empty()) throw FormatError(1, "holds no numbers");
    separator_ = separator_of(rows_.back().text);
  }

  Operand read() {
    const auto first = std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) {
      const Cells cells = cells_of(row.text, separator_);
      // A title may hold numbers among its words, but it does not fill the columns.
      const Cells words = cells_of(row.text, ' ');
      const bool is_title = separator_ == ' ' && words.size() > 1 && is_label(words[0]) &&
                            words.size() != cells_of(rows_.back().text, ' ').size();
      return !is_title && !std::all_of(cells.begin(), cells.end(), is_label);
    });
    if (first == rows_.end()) throw FormatError(rows_.back().line, "holds no numbers");
    find_filled_columns(first);
    if (first != rows_.begin()) check_header(*(first - 1));
    for (auto row = first; row != rows_.end(); ++row) read_row(*row, first->line);
    if (first == rows_.begin()) check_for_numbered_header(first->line);
    return {array_from(numbers_, Extent::matrix(numbers_.size() / width(), width())), std::nullopt};
  }

 private:
  [[nodiscard]] std::size_t width() const { return right_ - left_; }

  /// Columns at the sides that are empty in every row are margins.
  void find_filled_columns(std::vector<Row>::const_iterator first) {
    for (auto row = first; row != rows_.end(); ++row) {
      const Cells cells = cells_of(row->text, separator_);
      for (std::size_t j = 0; j < cells.size(); ++j) {
        if (cells[j].empty()) continue;
        left_ = std::min(left_, j);
        right_ = std::max(right_, j + 1);
      }
      if (row == first) cells_in_first_row_ = cells.size();
    }
  }

  void check_header(const Row& header) const {
    const Cells cells = cells_of(header.text, separator_);
    const auto named = static_cast<std::size_t>(
        std::count_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); }));
    const bool is_title =
        named <= 1 || (separator_ == ' ' && header.text.find('"') == header.text.npos);
    if (named + 1 == width() && (!is_title || (cells.size() == width() && cells[0].empty()))) {
      throw FormatError(header.line,
                        "the header names one column too few, so the first may hold row numbers; "
                        "save without them (pandas: index=False; R: row.names=FALSE)");
    }
    if (!is_title && named > width()) {
      throw FormatError(header.line,
                        fmt::format("the header names {} columns, but only {} hold numbers; fill "
                                    "the empty cells, or remove the header",
                                    named, width()));
    }
    if (separator_ == ',' && width() == 2 && cells.size() == 1 &&
        words_of(header.text).size() == 1) {
      throw FormatError(header.line,
                        "the header names one column and the rows have two, so these may be "
                        "decimal commas; write them as points, or name both columns");
    }
  }

  void check_for_numbered_header(std::size_t line) const {
    const auto body = numbers_.begin() + static_cast<std::ptrdiff_t>(width());
    for (std::size_t j = 0; j < width(); ++j) {
      if (!numbers_[j].is_whole || numbers_[j].re != j) return;
    }
    if (width() == 1 || body == numbers_.end() ||
        std::any_of(body, numbers_.end(), [](const Number& n) { return n.is_whole; })) {
      return;
    }
    throw FormatError(line,
                      "0, 1, ... may be pandas' column numbers or data; save with header=False, "
                      "or write the first cell as 0.0");
  }

  void read_row(const Row& row, std::size_t first_line) {
    // Among rows of several cells, an empty line is only spacing.
    if (width() > 1 && trimmed(row.text).empty()) return;
    Cells cells = cells_of(row.text, separator_);
    if (cells.empty()) cells.emplace_back();
    if (cells.size() != cells_in_first_row_ &&
        std::min(cells.size(), cells_in_first_row_) < right_) {
      throw FormatError(
          row.line,
          fmt::format("has {} cells, but line {} has {}; give every row the same number{}",
                      cells.size(), first_line, cells_in_first_row_,
                      separator_ == ',' ? ", and write decimal commas as points" : ""));
    }
    if (numbers_.size() + cells.size() > kMaxElements) {
      throw FormatError(row.line, fmt::format("the limit is {} elements", kMaxElements));
    }
    for (std::size_t j = left_; j < std::min(right_, cells.size()); ++j) {
      numbers_.push_back(number_in(cells[j], row.line, j));
    }
  }

  [[nodiscard]] Number number_in(std::string_view cell, std::size_t line, std::size_t col) const {
    const std::optional<Number> number = parse_real_or_complex(cell, line);
    const bool split_at_comma = separator_ == ',' && col > 0 && !cell.empty() && is_digit(cell[0]);
    const bool like_decimals =
        split_at_comma && cell[0] == '0' && cell.size() > 1 && is_digit(cell[1]);
    if (number && !like_decimals) return *number;
    std::string cause = excerpt(cell) +
                        " is no number; the file must hold only numbers, below an "
                        "optional header";
    if (cell.empty()) {
      cause =
          "the cell is empty; write 0 or NaN there, and save without row numbers (pandas: "
          "index=False, header=False)";
    } else if (like_decimals || (is_digit(cell.back()) && cell.find(',') != cell.npos) ||
               (split_at_comma && cell.find(' ') != cell.npos)) {
      cause = excerpt(cell) +
              " points to a decimal comma or a thousands separator; save the "
              "numbers with a decimal point and without grouping";
    }
    throw FormatError(line, fmt::format("column {}: {}", col + 1, cause));
  }

  std::vector<Row> rows_;
  char separator_ = ',';
  std::size_t left_ = std::numeric_limits<std::size_t>::max();
  std::size_t right_ = 0;
  std::size_t cells_in_first_row_ = 0;
  std::vector<Number> numbers_;
};

}  // namespace

Operand parse_table(std::string_view content) {
  return TableReader(content).read();
}

}  // namespace vclcheck
