#include "reference/problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/generators/random.hpp"
#include "reference/layout.hpp"

namespace vclcheck {
namespace {

/// Returns whether there are denormal f32 values.
bool treat_denormals(Array& values, Denormals denormals) {
  bool found = false;
  for (std::size_t i = 0; component_of(values.type) == ScalarType::F32 && i < values.components();
       ++i) {
    const auto value = values.get<float>(i);
    if (std::fpclassify(value) != FP_SUBNORMAL) continue;
    found = true;
    if (denormals == Denormals::Flushed) values.put(i, std::copysign(0.0F, value));
  }
  return found;
}

Array index_array(const std::vector<std::uint32_t>& indices) {
  return array_of(ScalarType::U32, Extent::vector(indices.size()), indices);
}

bool holds_nan(const WideMatrix& values) {
  return std::any_of(values.data().begin(), values.data().end(),
                     [](const Wide& v) { return isnan(v); });
}

}  // namespace

Array poisoned(ScalarType type, Extent extent, Poison poison) {
  Array values(type, extent);
  visit_number(type, [&](auto zero) {
    using T = decltype(zero);
    const bool finite = poison == Poison::Finite || is_integer(type);
    const T value = finite ? static_cast<T>(987654321) : std::numeric_limits<T>::quiet_NaN();
    for (std::size_t i = 0; i < values.components(); ++i) values.put(i, value);
  });
  return values;
}

Setup::Setup(const Case& checked_case, Inputs inputs)
    : case_(checked_case), inputs_(std::make_shared<const Inputs>(std::move(inputs))) {
  problem_.request = {case_.operation->name, case_.type, case_.parameters, {}, 0};
}

bool Setup::whole_inputs() const {
  const auto whole_operand = [](const auto& entry) { return all_whole(entry.second.values); };
  const auto whole_scalar = [&](const Parameter& p) {
    return p.kind != Parameter::Kind::Scalar || !parameters().has(p.name) ||
           scalar(p.name) == trunc(scalar(p.name));
  };
  const std::vector<Parameter>& declared = case_.operation->parameters;
  return std::all_of(inputs_->begin(), inputs_->end(), whole_operand) &&
         std::all_of(declared.begin(), declared.end(), whole_scalar);
}

Placement Setup::placement_for(const std::string& name, Extent extent) const {
  // The result is c in a product, and takes the place of b in a solve.
  const bool solves = problem_.request.op.find("solve") != std::string::npos;
  const std::string own_layout = "layout_" + (name != "result" ? name : (solves ? "b" : "c"));
  const std::size_t ordinal = problem_.request.buffers.size();
  return place(extent, view_for(parameters(), ordinal),
               parameters().text(parameters().has(own_layout) ? own_layout : "layout") == "row",
               ordinal);
}

void Setup::add_buffer(const std::string& name, const Array& values, const Placement& placement) {
  problem_.request.buffers.push_back(embed(name, values, placement));
  problem_.bytes_moved += static_cast<double>(values.bytes.size());
}

const Array& Setup::send(const std::string& name) {
  send(name, input(name));
  return input(name);
}

void Setup::send(const std::string& name, const Array& values) {
  add_buffer(name, values, placement_for(name, values.extent));
}

void Setup::send_plain(const std::string& name, const Array& values) {
  const Extent extent = Extent::vector(values.extent.count());
  add_buffer(name, values, place(extent, View::Full, true, 0));
}

const Operand& Setup::send_sparse(const std::string& name) {
  const Operand& matrix = operand(name);
  send_plain(name + ".starts", index_array(matrix.pattern->starts));
  send_plain(name + ".columns", index_array(matrix.pattern->columns));
  send_plain(name + ".values", matrix.values);
  problem_.request.parameters.values[name + ".cols"] =
      static_cast<std::int64_t>(matrix.extent().cols);
  return matrix;
}

void Setup::writable(const std::string& name, const Array& initial, const Placement& placement) {
  add_buffer(name, initial, placement);
  problem_.writable.insert(name);
}

void Setup::writable(const std::string& name, const Array& initial) {
  writable(name, initial, placement_for(name, initial.extent));
}

void Setup::output(const std::string& name, Extent extent, Poison poison) {
  writable(name, poisoned(type(), extent, poison));
}

void Setup::plain_output(const std::string& name, std::size_t size, ScalarType type) {
  const Extent extent = Extent::vector(size);
  writable(name, poisoned(type, extent, Poison::Finite), place(extent, View::Full, true, 0));
}

void Setup::result(Extent extent, Check expected, Poison poison) {
  output("result", extent,
         poison == Poison::Finite || holds_nan(expected.reference) ? Poison::Finite : poison);
  check(std::move(expected));
}

void Setup::scalar_result(Check expected, ScalarType type) {
  plain_output("result", 1, type);
  check(std::move(expected));
}

void Setup::update(const std::string& name, const Array& initial, Check expected) {
  writable(name, initial);
  problem_.bytes_moved += static_cast<double>(initial.bytes.size());
  expected.name = name;
  check(std::move(expected));
}

Problem prepare(const Case& checked_case, std::uint64_t seed, Denormals denormals) {
  Inputs inputs = make_inputs(checked_case, seed);
  Hash hash;
  bool has_denormals = false;
  bool finite = true;
  std::string vacuous;
  for (auto& [name, operand] : inputs) {
    finite = finite && all_finite(operand.values);
    if (operand.vanished) {
      vacuous = fmt::format("every value of {} vanishes when it is rounded to {}", name,
                            name_of(checked_case.type));
    }
    hash.add(operand.values.bytes);
    if (operand.pattern) hash.add(operand.pattern->starts).add(operand.pattern->columns);
    has_denormals = treat_denormals(operand.values, denormals) || has_denormals;
  }
  Setup setup(checked_case, std::move(inputs));
  checked_case.operation->prepare(setup);
  Problem problem = std::move(setup.problem());
  problem.input_hash = hash.value();
  problem.vacuous = vacuous;
  problem.has_non_finite_inputs = !finite;
  problem.has_f32_denormals = has_denormals;
  problem.tolerance = checked_case.tolerance;
  if (checked_case.expect) problem.expect = expected_values(checked_case, checked_case.type);
  return problem;
}

}  // namespace vclcheck
