#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "reference/array.hpp"
#include "reference/cases/parameter.hpp"

namespace vclcheck {

struct Ambiguity;
struct Operation;

struct Generated {
  std::string generator;
  Parameters parameters;
};

/// Values that a case gives inline or in a file. They are loaded only while they are needed.
struct Literal {
  Extent extent;
  std::function<std::shared_ptr<const Operand>()> load;
  std::string origin;  ///< For messages: the file, or nothing.
  Leading leading{};   ///< As in Operand.
  bool is_text = false;
  std::vector<std::string> warnings{};  ///< What is in doubt about the file.
  /// If the file can be read in several ways. A resolved case has picked one of them.
  std::shared_ptr<const Ambiguity> ambiguity{};

  static Literal holding(Operand operand);
  /// Its shape in NumPy. There, a text with one row or column is a vector.
  [[nodiscard]] std::vector<std::size_t> axes() const;
};

using Source = std::variant<Generated, Literal>;

/// Replaces the derived limit.
struct Tolerance {
  std::string measure;  ///< "rel", "abs", "ulp" or "ratio".
  double limit = 0;
};

/// Throws CaseError.
Tolerance tolerance_of(const std::string& measure, const Value& limit);

/// One point of a sweep.
struct Case {
  const Operation* operation = nullptr;
  ScalarType type = ScalarType::F64;
  Parameters parameters;
  std::map<std::string, Source> sources;
  std::optional<Literal> expect;
  std::optional<Tolerance> tolerance;
  /// The parameters that resolving has added beyond the declared ones. It replaces them each time.
  std::vector<std::string> derived{};

  [[nodiscard]] bool has(const std::string& operand) const { return sources.count(operand) != 0; }
};

/// The case with its defaults and all its sizes filled in. Throws CaseError; loads no values.
Case resolved(const Case& written);

/// Whether the operands' sizes suit the operation and each other, in whatever type.
bool sizes_fit(const Case& written);

/// The same problem for code that does not know its special method, if there is such a one.
std::optional<Case> generalised(const Case& checked_case);

/// Loads a resolved case's literal values, and throws CaseError where they do not suit it.
void check_values(const Case& checked_case);

using Inputs = std::map<std::string, Operand>;

/// The operands of a resolved case, in its type.
Inputs make_inputs(const Case& checked_case, std::uint64_t seed);

/// The case's `expect`, laid out like the reference.
WideMatrix expected_values(const Case& checked_case);

}  // namespace vclcheck
