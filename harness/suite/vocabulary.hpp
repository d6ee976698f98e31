#pragma once

#include "reference/cases/operation.hpp"

namespace vclcheck::own {

/// The names that an entry for one operation can use.
struct Vocabulary {
  explicit Vocabulary(const Operation& operation);

  std::vector<std::string> buffers;
  std::vector<std::string> scalars;
  /// Sizes, flags, and how the operands lie in memory.
  std::vector<std::string> integers;
  /// The sizes, and the parameters that decide what is computed.
  std::vector<Parameter> parameters;

  [[nodiscard]] std::vector<std::string> parameter_names() const;

 private:
  /// Gives the names of their sizes.
  std::vector<std::string> add_operands(const Operation& operation);
};

}  // namespace vclcheck::own
