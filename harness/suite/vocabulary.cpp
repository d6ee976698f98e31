#include "harness/suite/vocabulary.hpp"

#include "harness/base/text.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck::own {

namespace {

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (!contains(names, name)) names.push_back(name);
}

}  // namespace

std::vector<std::string> Vocabulary::add_operands(const Operation& operation) {
  const auto add_dense = [&](const std::string& name, bool is_matrix) {
    add_once(buffers, name);
    add_once(integers, name + (is_matrix ? ".ld" : ".inc"));
    add_once(integers, name + ".offset");
    if (is_matrix && declares(operation, "batch")) add_once(integers, name + ".stride");
  };
  const auto add_sparse = [&](const std::string& name) {
    for (const char* part : {".starts", ".columns", ".values"}) add_once(buffers, name + part);
    add_once(integers, name + ".nonzeros");
  };
  Case blank;
  blank.operation = &operation;
  blank.type = operation.types.front();
  std::vector<std::string> sizes;
  for (const Signature& signature : signatures_of(blank)) {
    for (const Slot& slot : signature.operands) {
      for (const std::string& size : slot.shape.dims()) add_once(sizes, size);
      slot.sparse ? add_sparse(slot.name) : add_dense(slot.name, slot.shape.is_matrix);
    }
    add_dense(contract::kResult, !signature.result || signature.result->is_matrix);
  }
  for (const std::string& output : operation.further_outputs) add_dense(output, true);
  return sizes;
}

Vocabulary::Vocabulary(const Operation& operation) {
  const std::vector<std::string> sizes = add_operands(operation);
  for (const Parameter& size : common_parameters()) {
    if (contains(sizes, size.name)) parameters.push_back(size);
  }
  std::copy_if(operation.parameters.begin(), operation.parameters.end(),
               std::back_inserter(parameters), [](const Parameter& p) {
                 return p.role != Parameter::Role::Placement && !p.is_incidental &&
                        !is_type_parameter(p);
               });
  for (const Parameter& parameter : parameters) {
    using Kind = Parameter::Kind;
    if (parameter.kind == Kind::Element || parameter.kind == Kind::Real)
      add_once(scalars, parameter.name);
    if (parameter.kind == Kind::Integer || parameter.kind == Kind::Flag)
      add_once(integers, parameter.name);
  }
}

std::vector<std::string> Vocabulary::parameter_names() const {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return names;
}

}  // namespace vclcheck::own
