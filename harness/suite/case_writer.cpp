#include "harness/suite/case_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "harness/base/disk.hpp"
#include "harness/base/private_text.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/operation_file.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck {

std::string toml_text(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

namespace {

/// The shortest digits that give the same double, in a form that TOML reads as a float.
std::string toml_float(double value) {
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string inline_values(const Array& array) {
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < array.extent.rows; ++i) {
    std::vector<std::string> row;
    row.reserve(array.extent.cols);
    for (std::size_t j = 0; j < array.extent.cols; ++j) {
      row.push_back(is_integer(array.type) ? std::to_string(static_cast<std::int64_t>(array(i, j)))
                                           : toml_float(static_cast<double>(array(i, j))));
    }
    rows.push_back(array.extent.is_matrix ? fmt::format("[{}]", fmt::join(row, ", ")) : row[0]);
  }
  return fmt::format("[{}]", fmt::join(rows, ", "));
}

std::string operand_line(const fs::path& case_file, const std::string& key,
                         const Operand& operand) {
  constexpr std::size_t kMostInline = 16;
  const Array& values = operand.values;
  if (!operand.pattern && values.extent.count() > 0 && values.extent.count() <= kMostInline &&
      !is_complex(values.type) && all_finite(values)) {
    return fmt::format("{} = {}\n", key, inline_values(values));
  }
  const fs::path file = file_beside(case_file, key + (operand.pattern ? ".mtx" : ".npy"));
  write_file(file, operand.pattern ? matrix_market_content(operand) : npy_content(values));
  return fmt::format("{} = {{ file = \"{}\" }}\n", key, file.filename().string());
}

constexpr const char* kOperationFile = "operation.op.toml";

/// A user's operation travels with the case.
std::string operation_lines(const fs::path& case_file, const Operation& operation) {
  const auto shipped = operations().find(operation.name);
  if (shipped != operations().end() && &shipped->second == &operation)
    return fmt::format("op = \"{}\"\n", operation.name);
  std::string definition = definition_text(*operation.formula);
  if (operation.name == formula::kInline) return definition;
  const fs::path file = file_beside(case_file, kOperationFile);
  write_file(file, fmt::format("name = \"{}\"\n{}", operation.name, definition));
  return fmt::format("op = {}\n", toml_text(file.filename()));
}

}  // namespace

std::string toml_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return toml_text(*text);
  if (const auto* z = std::get_if<Scalar>(&value))
    return fmt::format("{{ re = {}, im = {} }}", toml_float(z->real()), toml_float(z->imag()));
  return std::holds_alternative<double>(value) ? toml_float(std::get<double>(value))
                                               : text_of(value);
}

fs::path file_beside(const fs::path& case_file, const std::string& name) {
  const std::string stem = case_file.stem();
  return case_file.parent_path() / (stem == "case" ? name : stem + "." + name);
}

void write_case(const fs::path& path, const std::string& name, const Case& c, const Inputs& inputs,
                const std::string& comment) {
  std::string text =
      comment.empty()
          ? ""
          : "# " + boost::replace_all_copy(printable(without_paths(comment)), "\n", "\n# ") + "\n";
  text += fmt::format("[[case]]\nname = {}\n{}type = \"{}\"\n", toml_text(name),
                      operation_lines(path, *c.operation), name_of(c.type));
  for (const Parameter& parameter : declared_parameters(c)) {
    if (!c.parameters.has(parameter.name)) continue;
    // It leaves a generated matrix alone, and would change or refuse the same values in a file.
    if (parameter.name == "symmetrize" && std::holds_alternative<Generated>(c.sources.at("a")))
      continue;
    const Value& value = c.parameters.values.at(parameter.name);
    if (value != default_in(c, parameter))
      text += fmt::format("{} = {}\n", parameter.name, toml_value(value));
  }
  for (const auto& [key, operand] : inputs) text += operand_line(path, key, operand);
  if (c.expect) text += operand_line(path, "expect", {densified(*c.expect->load()), std::nullopt});
  if (c.tolerance) {
    text += fmt::format("tolerance = {{ {} = {} }}\n", c.tolerance->measure,
                        toml_float(c.tolerance->limit));
  }
  write_file(path, text);
}

void remove_case(const fs::path& path, const Case& c) {
  fs::remove(path);
  fs::remove(file_beside(path, kOperationFile));
  for (const std::string& key : c.operation->operands) {
    for (const char* extension : {".npy", ".mtx"}) fs::remove(file_beside(path, key + extension));
  }
}

}  // namespace vclcheck
