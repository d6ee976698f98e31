#include "harness/judging/computed_type.hpp"

#include "harness/base/text.hpp"
#include "harness/judging/saved_digits.hpp"
#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

bool is_narrower(ScalarType a, ScalarType b) {
  return traits_of(a).digits < traits_of(b).digits;
}

/// A binary file's own. Numbers in a text that are as simple as 1.5 suit any type.
std::optional<ScalarType> evident_type(const Operand& saved) {
  if (is_integer(saved.values.type)) return std::nullopt;
  if (!saved.digits) return component_of(saved.values.type);
  if (!may_be_of(saved, ScalarType::F32)) return ScalarType::F64;
  if (!shows_type(saved, ScalarType::F32) || shows_type(saved, ScalarType::F16) ||
      shows_type(saved, ScalarType::BF16) || all_whole(saved.values))
    return std::nullopt;
  return ScalarType::F32;
}

std::optional<ScalarType> type_of_operands(const Case& written) {
  std::optional<ScalarType> widest;
  for (const auto& source : written.sources) {
    const std::optional<ScalarType> type = evident_type(*std::get<Literal>(source.second).load());
    if (type && (!widest || is_narrower(*widest, *type))) widest = type;
  }
  return widest;
}

std::vector<ScalarType> types_for_binary(const Operand& result,
                                         std::optional<ScalarType> operands) {
  const ScalarType own = component_of(result.values.type);
  if (operands && operands != own && may_be_of(result, *operands)) return {own, *operands};
  return {own};
}

std::vector<ScalarType> types_for_text(const Operand& result, ScalarType operands) {
  std::vector<ScalarType> types{ScalarType::F64};
  const auto add = [&](ScalarType type) {
    types.insert(is_narrower(type, operands) ? types.end() : types.begin(), type);
  };
  if (may_be_of(result, ScalarType::F32)) add(ScalarType::F32);
  for (const ScalarType type : {ScalarType::F16, ScalarType::BF16}) {
    if (type == operands ? may_be_of(result, type) : shows_type(result, type)) add(type);
  }
  const auto is_wider = [first = types.front()](ScalarType type) {
    return is_narrower(first, type);
  };
  types.erase(std::remove_if(types.begin(), types.end(), is_wider), types.end());
  return types;
}

}  // namespace

ScalarType widest_type(const FileCase& given) {
  const bool is_real =
      !given.has_complex_values() && contains(given.written().operation->types, ScalarType::F64);
  return is_real ? ScalarType::F64 : ScalarType::C64;
}

std::vector<ScalarType> possible_types(const FileCase& given, const Operand& result) {
  const std::optional<ScalarType> operands = type_of_operands(given.written());
  std::vector<ScalarType> types = result.digits || is_integer(result.values.type)
                                      ? types_for_text(result, operands.value_or(ScalarType::F64))
                                      : types_for_binary(result, operands);
  const bool may_be_complex = contains(given.written().operation->types, ScalarType::C64);
  if (is_complex(widest_type(given)) || (may_be_complex && is_complex(result.values.type))) {
    for (ScalarType& type : types)
      type = type == ScalarType::F64 ? ScalarType::C64 : ScalarType::C32;
    types.erase(std::unique(types.begin(), types.end()), types.end());
  }
  return types;
}

}  // namespace vclcheck
