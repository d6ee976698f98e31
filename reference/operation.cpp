#include "reference/operation.hpp"

#include <fmt/format.h>

namespace vclcheck {
namespace {

std::map<std::string, Operation>& registered_operations() {
  static std::map<std::string, Operation> by_name;
  return by_name;
}

}  // namespace

Registration::Registration(Operation (*describe)()) noexcept {
  Operation operation = describe();
  registered_operations()[operation.name] = operation;
}

const std::map<std::string, Operation>& operations() {
  return registered_operations();
}

Extent Shape::extent(const Parameters& sizes) const {
  const auto size = [&](const std::string& name) { return name.empty() ? 1 : sizes.count(name); };
  return {size(rows) * (batched ? size("batch") : 1), size(cols), is_matrix};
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
          shape};
}

Parameter scalars_parameter() {
  return Parameter::choice("scalars", "where scalar arguments and results live",
                           {"host", "device"});
}

Parameter transpose_parameter(const std::string& operand) {
  return Parameter::flag("trans_" + operand, "use the transpose of " + operand);
}

Parameter layout_override(const std::string& operand) {
  return Parameter::choice("layout_" + operand, "the layout of " + operand + " alone",
                           {"row", "col"})
      .without_default();
}

const std::vector<Parameter>& common_parameters() {
  constexpr auto kLongest = static_cast<double>(kMaxElements);
  static const std::vector<Parameter> parameters{
      Parameter::choice("layout", "row- or column-major matrices", {"row", "col"}),
      Parameter::choice("view",
                        "how operands sit in their parents; corner is a range from (0, 0), "
                        "and mixed differs by operand",
                        {"full", "range", "slice", "corner", "mixed"}),
      Parameter::integer("m", "rows; n if not given", std::nullopt, 0, kLongest),
      Parameter::integer("n", "columns, order or length", std::nullopt, 0, kLongest),
      Parameter::integer("k", "a third size; n if not given", std::nullopt, 0, kLongest)};
  return parameters;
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
