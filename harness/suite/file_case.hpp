#pragma once

#include "harness/suite/suite.hpp"
#include "reference/formula/definition.hpp"

/// A case that the command line gives: an operation, its operands' files, and `--set` options.
namespace vclcheck {

struct FileCaseOptions {
  std::string op;
  std::vector<std::string> files;
  std::vector<std::string> settings;  ///< KEY=VALUE
};

class FileCase {
 public:
  /// Reads the files, and picks among the readings of ambiguous ones. Throws InputError.
  FileCase(std::string command, const FileCaseOptions& options);
  /// From operands that are in memory, by their names. Throws InputError.
  FileCase(std::string command, const std::string& op,
           const std::map<std::string, Literal>& operands, Parameters settings);

  /// As written, with no type and no defaults.
  [[nodiscard]] const Case& written() const { return written_; }
  /// The first operand in the order of the files.
  [[nodiscard]] const Literal& first() const { return literals_.front(); }
  [[nodiscard]] bool has_complex_values() const;
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;

  /// Resolved and checked in that type. Throws CaseError.
  [[nodiscard]] NamedCase named(Case c, ScalarType type, const std::string& suffix = "") const;
  [[noreturn]] void refuse(const CaseError& error) const;

 private:
  void read_settings(const std::vector<std::string>& settings);
  void assign_operands();
  void take_formula_operands(const std::vector<std::string>& names,
                             const std::vector<std::string>& files);
  /// Gives the names that are left for operands.
  std::vector<std::string> declare_scalars(formula::Definition& definition) const;
  void take_inline_formula(const std::string& text, const std::vector<std::string>& files);

  std::string command_;
  std::vector<Literal> literals_;
  Case written_;
};

}  // namespace vclcheck
