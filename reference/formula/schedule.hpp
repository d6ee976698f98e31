#pragma once

#include "reference/formula/lowering.hpp"

namespace vclcheck::formula {

/// The order in which the reference takes the steps. It computes the result in blocks of rows, or
/// of columns if there is only one row. So it can use all cores, and most values stay in their
/// caches.
struct Schedule {
  /// What is computed of a step: all of it, or the rows or columns of one block.
  enum class Part { All, Rows, Cols };

  struct Task {
    std::size_t step = 0;
    Part part = Part::All;
    bool is_slice = false;              ///< It is cut from all of the step, which is its one input.
    std::vector<std::size_t> inputs{};  ///< Earlier tasks.
    std::vector<std::size_t> frees{};   ///< Tasks whose values nothing needs after this one.
  };

  explicit Schedule(const std::vector<Step>& steps);

  /// First those that all blocks share. The last gives the result.
  std::vector<Task> tasks;
  std::size_t shared = 0;
  std::size_t length = 1;  ///< The rows or columns of the result.
  std::size_t block = 1;   ///< How many of them make a block.

  [[nodiscard]] std::size_t blocks() const { return (length + block - 1) / block; }
};

/// For each step, whether its value goes into a sum, a product of matrices or a solution.
std::vector<bool> feeds_sums(const std::vector<Step>& steps);

}  // namespace vclcheck::formula
