#include "harness/suite/case_id.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "reference/cases/operand_types.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

std::string id_value(const Parameter& parameter, const Value& value, ScalarType type) {
  const auto number = [&](double part) {
    const bool in_float = parameter.kind == Parameter::Kind::Element &&
                          size_of(component_of(type)) <= 4 && !is_integer(type);
    return in_float ? fmt::format("{}", static_cast<float>(part)) : fmt::format("{}", part);
  };
  std::string text = text_of(value);
  if (const auto* real = std::get_if<double>(&value)) text = number(*real);
  if (const auto* z = std::get_if<Scalar>(&value))
    text = number(z->real()) + "_" + number(z->imag()) + "i";
  return boost::erase_all_copy(text, "+");
}

void append_settings(std::string& id, char separator, const std::vector<Parameter>& declared,
                     const Parameters& given, ScalarType type) {
  for (const Parameter& parameter : declared) {
    if (!given.has(parameter.name) || parameter.name == "layout") continue;
    const Value& value = given.values.at(parameter.name);
    // A default is rounded like a given value.
    if (parameter.fallback &&
        id_value(parameter, *parameter.fallback, type) == id_value(parameter, value, type))
      continue;
    id += separator;
    if (parameter.kind == Parameter::Kind::Flag) {
      id += (std::get<bool>(value) ? "" : "no_") + parameter.name;
    } else {
      id += parameter.name + (parameter.kind == Parameter::Kind::Choice ? "-" : "") +
            id_value(parameter, value, type);
    }
  }
}

}  // namespace

std::string id_part(const std::string& name) {
  std::string part;
  for (const char c : name) {
    const bool safe = boost::is_alnum()(c) || c == '_' || (!part.empty() && (c == '-' || c == '.'));
    part += safe ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return part;
}

std::vector<Parameter> declared_parameters(const Case& c) {
  std::vector<Parameter> declared = common_parameters();
  declared.insert(declared.end(), c.operation->parameters.begin(), c.operation->parameters.end());
  return declared;
}

std::string parameter_id(const Case& c) {
  const Signature signature = c.operation->signature(c);
  const bool has_matrix = (signature.result && signature.result->is_matrix) ||
                          std::any_of(signature.operands.begin(), signature.operands.end(),
                                      [](const Slot& s) { return s.shape.is_matrix && !s.sparse; });
  std::string id(name_of(c.type));
  const std::string& layout = c.parameters.text("layout");
  if (has_matrix || layout != "row") id += "." + layout;
  append_settings(id, '.', common_parameters(), c.parameters, c.type);
  append_settings(id, '.', c.operation->parameters, c.parameters, type_of_scalars(c));
  for (const auto& [name, source] : c.sources) {
    const auto* generated = std::get_if<Generated>(&source);
    if (generated == nullptr) continue;
    id += fmt::format(".{}-{}", name, generated->generator);
    append_settings(id, '_', generators().at(generated->generator).parameters,
                    generated->parameters, c.type);
    append_settings(id, '_', scaling_parameters(), generated->parameters, c.type);
  }
  if (c.tolerance) {
    id +=
        boost::erase_all_copy(fmt::format(".{}{}", c.tolerance->measure, c.tolerance->limit), "+");
  }
  return id;
}

}  // namespace vclcheck
