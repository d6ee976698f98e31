#include "reference/algebra/sparse_traits.hpp"

#include <algorithm>

namespace vclcheck {

std::size_t find_entry(const Pattern& pattern, std::size_t row, std::size_t column) {
  const auto end = pattern.columns.begin() + pattern.starts[row + 1];
  const auto at = std::lower_bound(pattern.columns.begin() + pattern.starts[row], end, column);
  return static_cast<std::size_t>((at != end && *at == column ? at : end) -
                                  pattern.columns.begin());
}

Wide entry_of(const Operand& a, std::size_t row, std::size_t column) {
  const std::size_t entry = find_entry(*a.pattern, row, column);
  return entry < a.pattern->starts[row + 1] ? a.values[entry] : Wide(0);
}

SparseTraits::SparseTraits(const Operand& a) {
  const Pattern& pattern = a.pattern.value();
  std::vector<std::size_t> level(pattern.extent.rows, 1);
  for (std::size_t i = 0; i < level.size(); ++i) {
    Wide others = 0;
    for (std::size_t e = pattern.starts[i]; e < pattern.starts[i + 1]; ++e) {
      const std::size_t j = pattern.columns[e];
      if (j == i) continue;
      others += abs(a.values[e]);
      has_symmetric_pattern =
          has_symmetric_pattern && find_entry(pattern, j, i) < pattern.starts[j + 1];
      asymmetry = std::max<Wide>(asymmetry, abs(entry_of(a, j, i) - a.values[e]));
      level[std::max(i, j)] = std::max(level[std::max(i, j)], level[std::min(i, j)] + 1);
    }
    const Wide diagonal = entry_of(a, i, i);
    least_diagonal = std::min(least_diagonal, diagonal);
    largest_diagonal = std::max(largest_diagonal, diagonal);
    largest_row_sum = std::max<Wide>(largest_row_sum, others + abs(diagonal));
    if (diagonal == 0) {
      off_diagonal_share = HUGE_VAL;
    } else {
      off_diagonal_share = std::max<Wide>(off_diagonal_share, others / abs(diagonal));
    }
    levels = std::max(levels, level[i]);
  }
}

}  // namespace vclcheck
