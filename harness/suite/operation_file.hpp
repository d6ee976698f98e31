#pragma once

#include "harness/suite/toml_file.hpp"
#include "reference/formula/operation.hpp"

/// Operations that a formula defines, in a *.op.toml file or inline. They live until the program
/// ends.
namespace vclcheck {

/// By its name.
bool is_operation_file(const std::string& path);

/// Enters those of the shipped cases among `operations()`, once.
void load_shipped_operations();

/// A known operation, or that of a file, whose path is relative to `folder`. Throws CaseError, or
/// InputError for what is wrong in the file.
const Operation& operation_for(const std::string& op, const std::filesystem::path& folder = {});

/// Throws InputError.
const Operation& parse_operation(std::string_view content, const std::filesystem::path& path);

/// The keys `formula`, `operands`, `scalars` and `sizes` of a table. Throws InputError.
formula::Definition definition_in(const TomlFile& file, const toml::table& table);
inline const std::vector<std::string> kDefinitionKeys{"formula", "operands", "scalars", "sizes"};

/// These keys as lines of TOML.
std::string definition_text(const formula::Definition& definition);

/// With the shapes that suit `sources`. Throws CaseError or formula::Mistake.
const Operation& inline_operation(formula::Definition definition,
                                  const std::map<std::string, Source>& sources, bool has_m);
/// Without a case. Names that are not declared are operands, except for alpha, beta and epsilon.
const Operation& inline_operation(formula::Definition definition, bool has_m);

/// Names the line of the file that has the mistake.
[[noreturn]] void refuse_formula(const TomlFile& file, const toml::table& table,
                                 const formula::Mistake& mistake);

/// Whether a word on the command line is a formula, and not the name of an operation or its file.
bool is_formula(const std::string& word);

}  // namespace vclcheck
