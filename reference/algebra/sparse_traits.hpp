#pragma once

#include "reference/array.hpp"

/// What decides whether a method suits a square sparse matrix.
namespace vclcheck {

/// The index of the entry, or else the end of its row.
std::size_t find_entry(const Pattern& pattern, std::size_t row, std::size_t column);
Wide entry_of(const Operand& a, std::size_t row, std::size_t column);

struct SparseTraits {
  explicit SparseTraits(const Operand& a);

  [[nodiscard]] bool is_symmetric() const { return asymmetry == 0; }

  bool has_symmetric_pattern = true;
  Wide asymmetry = 0;  ///< The largest difference between an entry and its mirror image.
  Wide least_diagonal = std::numeric_limits<Wide>::infinity();  ///< With its sign, as is the next.
  Wide largest_diagonal = -std::numeric_limits<Wide>::infinity();
  Wide largest_row_sum = 0;  ///< Of magnitudes.
  /// The largest sum of a row's other magnitudes, over that of its diagonal element.
  Wide off_diagonal_share = 0;
  /// The longest chain of rows that wait for each other in an incomplete factor.
  std::size_t levels = 0;
};

}  // namespace vclcheck
