#include "reference/cases/operand_types.hpp"

#include <algorithm>

namespace vclcheck {

std::vector<Parameter> type_parameters(std::vector<std::string> operands) {
  std::vector<std::string> choices;
  for (const ScalarTraits& traits : kScalarTraits) {
    if (name_of(traits.component) == traits.name) choices.emplace_back(traits.name);
  }
  operands.emplace_back(contract::kResult.name);
  std::vector<Parameter> parameters;
  parameters.reserve(operands.size());
  for (const std::string& operand : operands) {
    parameters.push_back(Parameter::choice(contract::type_key(operand), "its own type", choices)
                             .without_default()
                             .as(Parameter::Role::Setting)
                             .for_mixing());
  }
  return parameters;
}

bool is_type_parameter(const Parameter& parameter) {
  return parameter.is_for_mixing && parameter.kind == Parameter::Kind::Choice;
}

std::optional<ScalarType> own_type(const Case& c, const std::string& operand) {
  const std::string key = contract::type_key(operand);
  if (!c.parameters.has(key) || c.parameters.text(key) == name_of(c.type)) return std::nullopt;
  return type_named(c.parameters.text(key));
}

ScalarType type_of(const Case& c, const std::string& operand) {
  return own_type(c, operand).value_or(c.type);
}

bool mixes_types(const Case& c) {
  const std::vector<std::string>& operands = c.operation->operands;
  return own_type(c, contract::kResult) ||
         std::any_of(operands.begin(), operands.end(),
                     [&](auto& name) { return own_type(c, name); });
}

ScalarType type_of_scalars(const Case& c) {
  if (!c.operation->formula && size_of(c.type) > 1 && !mixes_types(c)) return c.type;
  if (!c.operation->formula && is_integer(type_of(c, contract::kResult))) return ScalarType::I32;
  return c.type == ScalarType::F64 ? c.type : ScalarType::F32;
}

std::optional<Value> default_in(const Case& c, const Parameter& parameter) {
  const double* number = parameter.fallback ? std::get_if<double>(&*parameter.fallback) : nullptr;
  if (number == nullptr || parameter.kind != Parameter::Kind::Element ||
      type_of_scalars(c) != ScalarType::F32)
    return parameter.fallback;
  return static_cast<double>(static_cast<float>(*number));
}

}  // namespace vclcheck
