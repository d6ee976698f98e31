#pragma once

#include <set>

#include "harness/suite/operation_file.hpp"
#include "harness/suite/pairs.hpp"

namespace vclcheck {

/// A `[[case]]` table as the cross product of its lists, or as the points in which their pairs
/// meet.
class Sweep {
 public:
  Sweep(const TomlFile& file, const toml::table& table);

  /// The number of points; a double, as it may be astronomical.
  [[nodiscard]] double size() const;

  struct Point {
    Case content;
    std::string op_suffix;    ///< Tells the operations of a sweep apart, after the first.
    bool may_repeat = false;  ///< It ignores a list that applies only to other points.
  };
  /// The resolved case number `index`. Throws InputError.
  [[nodiscard]] Point point(std::size_t index) const;

 private:
  struct Dimension {
    std::string owner;  ///< An operand, "tolerance", or nothing for the case itself.
    std::string key;
    std::vector<Value> values;
  };

  void read_operations();
  void read_formula();
  [[nodiscard]] bool is_operand(const std::string& key) const;
  void add_types(const toml::node& node);
  void add_dimension(const std::string& owner, const std::string& key, const toml::node& node);
  void add_tolerance(const toml::node& node);
  void choose_pairs(const toml::node& node);
  [[nodiscard]] Picks picks_of(std::size_t index) const;
  [[nodiscard]] bool drop_what_applies_elsewhere(Case& c) const;
  void check_values_once(const Case& c) const;

  const TomlFile& file_;
  const toml::table& table_;
  std::vector<const Operation*> operations_;
  std::optional<formula::Definition> formula_;  ///< In their place.
  std::set<std::string> formula_operands_;
  Case fixed_;
  std::vector<Dimension> dimensions_;
  std::vector<Picks> pairs_;  ///< Empty for the cross product.
  mutable std::set<std::string> checked_uses_;
};

}  // namespace vclcheck
