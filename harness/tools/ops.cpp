// `ops`: the declarations of operations and generators, as text or as the manual's tables.

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/console.hpp"
#include "harness/base/text.hpp"
#include "harness/findings/facts.hpp"
#include "harness/tools/commands.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/formula/definition.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

std::string parameter_text(const Parameter& p, const char* tick) {
  std::string values = p.fallback ? text_of(*p.fallback) : "";
  if (p.kind == Parameter::Kind::Choice) values = boost::join(p.choices, ", ");
  std::string text = fmt::format("{0}{1}{0}", tick, p.name);
  if (!values.empty()) text += p.fallback ? " = " + values : " (" + values + ")";
  text += ": " + p.help;
  if (!p.only_with_name.empty() && !p.only_in_sweeps)
    text += fmt::format(" (with {} {})", p.only_with_name, text_of(p.only_with_value));
  return text;
}

class Catalogue {
 public:
  explicit Catalogue(bool markdown) : markdown_(markdown) {}

  void section(const std::string& title, const std::vector<Parameter>& common,
               const std::string& columns) {
    text_ += fmt::format("{}{}{}\n\n", text_.empty() ? "" : "\n", markdown_ ? "## " : "", title);
    text_ += "All take these. A value after = is the default; of several, the first is.\n\n";
    for (const Parameter& p : common)
      text_ += "- " + parameter_text(p, markdown_ ? "`" : "") + '\n';
    if (!markdown_) return;
    text_ += "\n| " + columns + " |\n|";
    for (auto bars = std::count(columns.begin(), columns.end(), '|'); bars >= 0; --bars)
      text_ += "---|";
    text_ += '\n';
  }

  void entry(const std::string& name, const std::string& summary,
             const std::vector<Parameter>& parameters,
             const std::vector<std::pair<std::string, std::string>>& facts) {
    std::vector<std::string> lines;
    lines.reserve(parameters.size());
    for (const Parameter& p : parameters) {
      if (!is_type_parameter(p)) lines.push_back(parameter_text(p, markdown_ ? "`" : ""));
    }
    if (std::any_of(parameters.begin(), parameters.end(), is_type_parameter))
      lines.push_back(fmt::format("{0}types{0}: those of single operands and of the result",
                                  markdown_ ? "`" : ""));
    if (markdown_) {
      text_ += fmt::format("| `{}` | {} | {} |", name, summary, fmt::join(lines, "<br>"));
      for (const auto& fact : facts) text_ += " " + fact.second + " |";
      text_ += '\n';
      return;
    }
    text_ += fmt::format("\n{}: {}\n", name, summary);
    for (const auto& [label, fact] : facts) text_ += fmt::format("  {}: {}\n", label, fact);
    for (const std::string& line : lines) text_ += "  - " + line + '\n';
  }

  /// For entries that stand without their section.
  void common(const char* kind, const std::vector<Parameter>& parameters) {
    text_ += fmt::format("  Like all {}, it also takes:\n", kind);
    for (const Parameter& p : parameters) text_ += "  - " + parameter_text(p, "") + '\n';
  }

  void quote_formula(const std::string& formula) {
    text_ += "  formula:\n    " +
             boost::replace_all_copy(printable(boost::trim_copy(formula)), "\n", "\n    ") + '\n';
  }

  void list_facts() {
    text_ +=
        fmt::format("\n{}Facts\n\nKnown issues can ask for these, as in `a.largest`.\n\n{}",
                    markdown_ ? "## " : "", markdown_ ? "| Fact | Meaning |\n|---|---|\n" : "");
    for (const auto& [name, fact] : facts())
      text_ += markdown_ ? fmt::format("| `{}` | {} |\n", name, fact.help)
                         : fmt::format("  - {}: {}\n", name, fact.help);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool markdown_;
  std::string text_;
};

void add_operation(Catalogue& catalogue, const Operation& op) {
  std::string types;
  for (const ScalarType type : op.types)
    types += fmt::format("{}{}", types.empty() ? "" : " ", name_of(type));
  catalogue.entry(op.name, op.summary, op.parameters, {{"types", types}, {"bound", op.bound}});
}

void add_alone(Catalogue& catalogue, const Operation& op) {
  add_operation(catalogue, op);
  if (op.formula) catalogue.quote_formula(op.formula->text);
  catalogue.common("operations", common_parameters());
}

void add_named(Catalogue& catalogue, const std::string& wanted) {
  std::vector<std::string> known;
  for (const auto& [name, op] : operations()) {
    if (known.emplace_back(name) == wanted) add_alone(catalogue, op);
  }
  for (const auto& [name, generator] : generators()) {
    if (known.emplace_back(name) != wanted) continue;
    catalogue.entry(name, generator.summary, generator.parameters, {});
    catalogue.common("generators", scaling_parameters());
  }
  if (!contains(known, wanted)) {
    throw InputError(
        fmt::format("unknown operation or generator '{}'{}", wanted, suggestion(wanted, known)));
  }
}

void add_everything(Catalogue& catalogue) {
  catalogue.section("Operations", common_parameters(),
                    "`op` | Result | Parameters | Types | Bound");
  for (const auto& entry : operations()) add_operation(catalogue, entry.second);
  catalogue.section("Generators", scaling_parameters(), "`gen` | Values | Parameters");
  for (const auto& [name, generator] : generators())
    catalogue.entry(name, generator.summary, generator.parameters, {});
  catalogue.list_facts();
}

}  // namespace

ExitCode list_operations(const OpsOptions& options) {
  if (options.markdown && !options.names.empty())
    throw InputError("--markdown prints the whole manual page, and takes no NAME");
  Catalogue catalogue(options.markdown);
  if (options.names.empty()) add_everything(catalogue);
  for (const std::string& name : options.names) add_named(catalogue, name);
  say("{}", boost::trim_left_copy(catalogue.text()));
  return ExitCode::Ok;
}

}  // namespace vclcheck
