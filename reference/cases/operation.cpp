#include "reference/cases/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/ops/common.hpp"

namespace vclcheck {
namespace {

std::map<std::string, Operation>& registered_operations() {
  static std::map<std::string, Operation> by_name;
  return by_name;
}

}  // namespace

Registration::Registration(Operation (*describe)(),
                           std::initializer_list<contract::Role> further_outputs) noexcept {
  Operation operation = describe();
  operation.further_outputs.assign(further_outputs.begin(), further_outputs.end());
  enter_operation(std::move(operation));
}

void enter_operation(Operation operation) {
  const std::string name = operation.name;
  registered_operations().emplace(name, std::move(operation));
}

Effort usual_effort(const Case& c) {
  Effort effort{1, c.parameters.has("one_by_one") && c.parameters.flag("one_by_one")};
  for (const char* size : {"m", "n", "k", "batch"}) {
    if (c.parameters.has(size))
      effort.work *= std::max(static_cast<double>(c.parameters.count(size)), 1.0);
  }
  return effort;
}

Operation Operation::with_effort(Effort (*estimate)(const Case&)) && {
  effort = estimate;
  return std::move(*this);
}

bool Operation::has_operand(const std::string& key) const {
  return std::find(operands.begin(), operands.end(), key) != operands.end();
}

const std::map<std::string, Operation>& operations() {
  return registered_operations();
}

bool declares(const Operation& operation, const std::string& name) {
  return std::any_of(operation.parameters.begin(), operation.parameters.end(),
                     [&](const Parameter& parameter) { return parameter.name == name; });
}

bool is_operand_of(const std::string& op, const std::string& key) {
  const auto found = operations().find(op);
  return found != operations().end() && found->second.has_operand(key);
}

const Operation& operation_named(const std::string& name) {
  if (const auto found = operations().find(name); found != operations().end()) return found->second;
  std::vector<std::string> names;
  for (const auto& entry : operations()) names.push_back(entry.first);
  throw CaseError("op", fmt::format("unknown operation '{}'{}", name, suggestion(name, names)));
}

ScalarType type_named(const std::string& name) {
  if (const auto type = scalar_type_named(name)) return *type;
  throw CaseError("type", fmt::format("unknown type '{}'; known are {}", name,
                                      fmt::join(kScalarTypeNames, ", ")));
}

void require_type(const Operation& operation, ScalarType type) {
  const std::vector<ScalarType>& types = operation.types;
  if (std::find(types.begin(), types.end(), type) != types.end()) return;
  std::vector<std::string_view> names;
  names.reserve(types.size());
  for (const ScalarType known : types) names.push_back(name_of(known));
  throw CaseError("type", fmt::format("{} takes {}, not {}", operation.name, fmt::join(names, ", "),
                                      name_of(type)));
}

std::size_t size_named(const std::string& name, const Parameters& sizes) {
  if (name.empty()) return 1;
  return name[0] <= '9' ? std::stoul(name) : sizes.count(name);
}

Extent Shape::extent(const Parameters& sizes) const {
  Extent all = extent_of_one(sizes);
  all.rows *= matrices_in(leading_sizes(sizes));
  return all;
}

Extent Shape::extent_of_one(const Parameters& sizes) const {
  return {size_named(rows, sizes), size_named(cols, sizes), is_matrix};
}

Leading Shape::leading_sizes(const Parameters& sizes) const {
  Leading all;
  for (const std::string& name : leading) all.push_back(size_named(name, sizes));
  return all;
}

std::vector<std::string> Shape::dims() const {
  std::vector<std::string> all = leading;
  all.insert(all.end(), {rows, cols});
  return all;
}

Signature on_vector_or_matrix(const Case& c, Needs needs) {
  const Shape shape = c.has("a") ? Shape::matrix("m", "n") : Shape::vector("n");
  return {{{c.has("a") ? "a" : "x", shape, needs}}, shape};
}

Signature on_two_vectors_or_matrices(const Case& c) {
  Signature signature = on_vector_or_matrix(c);
  signature.operands.push_back({c.has("a") ? "b" : "y", *signature.result});
  return signature;
}

Signature on_two_vectors() {
  return on_two_vectors_or_matrices({});
}

Signature linear_system_signature(const Case& c) {
  const Shape shape = c.has("b") ? Shape::matrix("n", "k") : Shape::vector("n");
  return {{{"a", Shape::matrix("n", "n"), Needs::Finite},
           {c.has("b") ? "b" : "y", shape, Needs::Finite}},
          shape,
          std::nullopt,
          true};
}

Parameter scalars_parameter() {
  return Parameter::choice<contract::Scalars>("scalars", "where scalar arguments and results live")
      .as(Parameter::Role::Placement);
}

Parameter batch_parameter() {
  return Parameter::integer("batch", "number of matrices", 1, 1, kMaxElements)
      .as(Parameter::Role::Size);
}

Parameter transpose_parameter(const std::string& operand) {
  Parameter flag = Parameter::flag("trans_" + operand, "use the transpose of " + operand);
  flag.transposes = operand;
  return flag;
}

Parameter conjugate_parameter(const std::string& operand) {
  return Parameter::flag("conj_" + operand, "conjugate it too").only_with("trans_" + operand, true);
}

Parameter layout_override(const std::string& operand, contract::Role role) {
  Parameter layout = Parameter::choice<contract::Layout>("layout_" + operand,
                                                         "the layout of " + operand + " alone")
                         .without_default()
                         .as(Parameter::Role::Placement);
  layout.lays_out = role.name;
  return layout;
}

void derive(Case& c, const std::string& name, Value value) {
  c.parameters.values[name] = std::move(value);
  c.derived.push_back(name);
}

void require_real(const Case& c, const std::string& scalar) {
  if (c.parameters.scalar(scalar).imag() != 0)
    throw CaseError(scalar, "must be real in this " + c.operation->name);
}

void require_size(const Case& c, const std::string& name, std::size_t lowest, std::size_t highest) {
  if (!c.parameters.has(name)) return;
  const std::size_t size = c.parameters.count(name);
  if (size < lowest || size > highest) {
    throw CaseError(name, fmt::format("this {} takes {} from {} to {}, not {}", c.operation->name,
                                      name, lowest, highest, size));
  }
}

}  // namespace vclcheck
