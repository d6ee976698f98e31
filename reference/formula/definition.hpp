#pragma once

#include <set>

#include "reference/formula/shapes.hpp"

namespace vclcheck::formula {

/// The name of an operation that a case writes out.
inline constexpr const char* kInline = contract::Formula::kName;

/// An operation as a user writes it.
struct Definition {
  std::string name = kInline;
  std::string summary{};
  std::string text{};
  std::vector<std::pair<std::string, Dims>> operands{};
  /// With their defaults, which are numbers or flags. A number may lack one.
  std::vector<std::pair<std::string, std::optional<Value>>> scalars{};
  /// For sizes that a case leaves out: a number in digits, or another size.
  std::map<std::string, std::string> sizes{};
  std::string origin{};  ///< The file, if it has one of its own.

  /// As an operand, a scalar or a size.
  [[nodiscard]] bool declares(const std::string& word) const;
};

/// A definition whose names and shapes agree.
struct Checked : Definition {
  /// Throws Mistake, or CaseError for a key other than the formula.
  explicit Checked(Definition written);

  Syntax syntax;
  std::vector<Dims> shapes;  ///< Of each node.
  /// The sizes of the operands' leading axes. If there are none, each matrix may come as a `batch`.
  std::set<std::string> batch_sizes;
  std::vector<std::string> size_names;

  [[nodiscard]] const Dims* operand(const std::string& operand_name) const;
  [[nodiscard]] const Dims& result() const { return shapes[syntax.result]; }
  /// How many of the first axes only count entries of the batch.
  [[nodiscard]] std::size_t leading_axes(const Dims& dims) const;
  /// Whether the formulas say the same, whatever their shapes and defaults.
  [[nodiscard]] bool computes_like(const Checked& other) const;

 private:
  void collect_sizes();
  void check_names();
  void check_defaults_of_sizes() const;
  void check_batch_axes(const Node& node, const Dims& dims) const;
};

/// The mistake with its column, and its line of the text with a mark under the place.
std::string mistake_text(const Mistake& mistake, const std::string& text);

}  // namespace vclcheck::formula
