#include "reference/formula/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reference/cases/operand_types.hpp"
#include "reference/formula/formula_check.hpp"
#include "reference/problem.hpp"

namespace vclcheck::formula {
namespace {

constexpr const char* kBound = "a running error bound, derived from the formula";

Shape shape_with(Dims dims) {
  for (std::string& size : dims) size = size == "1" ? "" : size;
  if (dims.size() < 2) return dims.empty() ? Shape::scalar() : Shape::vector(dims[0]);
  Shape shape = Shape::matrix(dims[dims.size() - 2], dims.back());
  shape.leading.assign(dims.begin(), dims.end() - 2);
  return shape;
}

/// As in NumPy, a list of values is a row, unless it is the right factor of a product.
bool takes_list_as_row(const Checked& formula, const Dims& dims) {
  const auto ends_with_its_rows = [&](const auto& other) {
    return &other.second != &dims && !other.second.empty() &&
           other.second.back() == dims[dims.size() - 2];
  };
  return dims.size() > 1 && dims.back() != "1" &&
         std::none_of(formula.operands.begin(), formula.operands.end(), ends_with_its_rows);
}

Signature signature_for(const Checked& formula, const Case& c) {
  Signature signature;
  bool has_batch = false;
  for (const auto& [name, dims] : formula.operands) {
    Slot& slot = signature.operands.emplace_back(Slot{name, shape_with(dims)});
    slot.takes_list_as_row = takes_list_as_row(formula, dims);
    slot.type = own_type(c, name);
    if (!has_implicit_batch(formula, dims, c.parameters)) continue;
    slot.shape.leading = {"batch"};
    has_batch = true;
  }
  Dims result = formula.result();
  if (has_batch && (result.size() == 2 || c.parameters.count("batch") > 1))
    result.insert(result.begin(), "batch");
  signature.result = shape_with(result);
  signature.result_type = own_type(c, contract::kResult);
  signature.in_place = !formula.syntax.overwritten.empty();
  return signature;
}

void refine_formula(Case& c) {
  const Checked& formula = *c.operation->formula;
  for (const std::string& size : formula.size_names) require_size(c, size, 1, kMaxElements);
  for (const auto& scalar : formula.scalars) {
    if (!c.parameters.has(scalar.first)) throw CaseError(scalar.first, "is missing");
  }
  const ScalarType result = type_of(c, contract::kResult);
  if (is_integer(result))
    throw CaseError(
        "types.result",
        "the result of a formula is a float; name one, as in types = { result = \"f32\" }");
  const std::string& overwritten = formula.syntax.overwritten;
  if (!overwritten.empty()) {
    const Signature signature = signature_for(formula, c);
    for (const Slot& slot : signature.operands) {
      if (slot.name == overwritten &&
          (type_of(c, overwritten) != result || slot.shape.dims() != signature.result->dims()))
        throw CaseError(overwritten,
                        "is overwritten, and so needs the type and the batch of the result");
    }
  }
  try {
    static_cast<void>(lowered(formula, c.parameters));
  } catch (const Mistake& mistake) {
    throw CaseError("formula", mistake_text(mistake, formula.text));
  }
}

void note_facts(const Checked& formula, Problem& problem) {
  const Syntax& syntax = formula.syntax;
  const Node& last = syntax.nodes[syntax.result];
  const Node& assigned = syntax.accumulates ? syntax.nodes[last.of[1]] : last;
  const auto is_overwritten = [&](std::size_t node) {
    return syntax.nodes[node].name == syntax.overwritten;
  };
  const bool is_in_place = !syntax.overwritten.empty();
  const bool has_it_as_factor = assigned.kind == Node::Kind::Product &&
                                std::any_of(assigned.of.begin(), assigned.of.end(), is_overwritten);
  const bool is_elementwise = assigned.kind == Node::Kind::Elementwise &&
                              assigned.function != Function::Add &&
                              assigned.function != Function::Subtract &&
                              syntax.nodes[assigned.of.back()].kind != Node::Kind::Number;
  problem.facts[kOverwritesFactor] = is_in_place && has_it_as_factor ? 1 : 0;
  problem.facts[kAddsElementwise] = is_in_place && syntax.accumulates && is_elementwise ? 1 : 0;
}

/// A failure is named by the axes that the user's files have, where they were taken for one batch.
Leading axes_for_people(const Case& c, const Leading& of_result) {
  for (const auto& source : c.sources) {
    const auto* literal = std::get_if<Literal>(&source.second);
    if (literal != nullptr && of_result.size() == 1 && literal->leading.size() > 1 &&
        matrices_in(literal->leading) == of_result[0])
      return literal->leading;
  }
  return of_result;
}

void prepare_formula(Setup& setup, const contract::Formula& /*as the case has it*/) {
  const Case& c = setup.checked_case();
  const Checked& formula = *c.operation->formula;
  const ScalarType result = type_of(c, contract::kResult);
  Computation computation{lowered(formula, setup.parameters())};
  setup.amend(computation.call);
  note_facts(formula, setup.problem());
  for (const auto& entry : formula.operands) {
    const std::string& name = entry.first;
    const bool is_overwritten = name == formula.syntax.overwritten;
    if (!is_overwritten) setup.send(name);
    computation.operands[is_overwritten ? contract::kResult : name] = setup.shared_input(name);
  }
  computation.type = c.type == ScalarType::F64 ? c.type : ScalarType::F32;
  if (const ScalarType kept = size_of(c.type) == 1 ? result : c.type; size_of(kept) == 2)
    computation.stored = kept;
  bool has_products = false;
  for (const Step& step : computation.call.steps) {
    if (step.function != Function::Product) continue;
    has_products = true;
    setup.count_flops(2, computation.call.entries, step.count(),
                      computation.call.steps[step.of[0]].cols);
  }
  if (has_products || computation.stored) computation.habits = setup.habits();
  computation.stores_all = computation.stored && !computation.habits.accumulates_in_f32;

  const Shape shape = signature_for(formula, c).result.value();
  Check check = formula_check(std::make_shared<const Computation>(std::move(computation)), result);
  check.leading = axes_for_people(c, shape.leading_sizes(c.parameters));
  if (formula.syntax.overwritten.empty())
    return setup.result(shape.extent(c.parameters), std::move(check));
  setup.update(contract::kResult, setup.input(formula.syntax.overwritten), std::move(check));
}

Parameter via_parameter() {
  return Parameter::choice<contract::Formula::Via>(
             "via", "scheduler sends what it can through viennacl::scheduler")
      .incidental();
}

std::vector<Parameter> parameters_for(const Checked& formula,
                                      const std::vector<std::string>& operands) {
  std::vector<Parameter> parameters;
  for (const std::string& size : formula.size_names) {
    if (std::count(kSizeKeys.begin(), kSizeKeys.end(), size) == 0 && size != "batch")
      parameters.push_back(Parameter::integer(size, "a size", std::nullopt, 0, kMaxElements)
                               .as(Parameter::Role::Size));
  }
  const bool has_matrix =
      std::any_of(formula.operands.begin(), formula.operands.end(),
                  [](const auto& operand) { return operand.second.size() == 2; });
  if (formula.batch_sizes.count("batch") != 0)
    parameters.push_back(batch_parameter().without_default());
  if (formula.batch_sizes.empty() && has_matrix) parameters.push_back(batch_parameter());
  for (const auto& [name, fallback] : formula.scalars) {
    const bool is_flag = fallback && std::holds_alternative<bool>(*fallback);
    Parameter& scalar = parameters.emplace_back(is_flag ? Parameter::flag(name, "a flag")
                                                        : Parameter::scalar(name, "a scalar", 0));
    scalar.fallback = fallback ? std::optional(scalar.checked(*fallback)) : std::nullopt;
  }
  parameters.push_back(via_parameter());
  for (Parameter& type : type_parameters(operands)) parameters.push_back(std::move(type));
  return parameters;
}

Effort effort_of_formula(const Case& c) {
  constexpr std::size_t kPerElement = 4;
  const contract::Formula call = lowered(*c.operation->formula, c.parameters);
  double work = 0;
  for (const Step& step : call.steps) {
    const bool is_solve = step.function == Function::Solve;
    const bool is_cubic = is_solve || step.function == Function::Product;
    const std::size_t each = is_cubic ? call.steps[step.of[0]].cols * (is_solve ? 8 : 1) : 0;
    work += static_cast<double>(step.count()) * static_cast<double>(kPerElement + each);
  }
  return {work * static_cast<double>(call.entries)};
}

Operation any_formula() {
  using T = ScalarType;
  Operation operation{kInline,
                      "what a case's `formula` says, in place of `op`",
                      kBound,
                      {T::F32, T::F64, T::F16, T::BF16, T::E4M3, T::E5M2, T::I8},
                      {via_parameter()},
                      [](const Case&) -> Signature {
                        throw CaseError("op",
                                        "write the formula itself, as in formula = \"a @ b\"");
                      },
                      prepare_formula,
                      refine_formula};
  operation.operands.clear();
  return operation;
}

const Registration kAnyFormula(any_formula);

}  // namespace

Operation operation_for(std::shared_ptr<const Checked> formula) {
  Operation operation = any_formula();
  operation.name = formula->name;
  std::vector<std::string> shapes;
  for (const auto& [name, dims] : formula->operands) {
    operation.operands.push_back(name);
    shapes.push_back(name + " " + dims_text(dims));
  }
  operation.summary = fmt::format("{}{}operands {}", formula->summary,
                                  formula->summary.empty() ? "" : "; ", fmt::join(shapes, ", "));
  operation.parameters = parameters_for(*formula, operation.operands);
  operation.signature = [formula](const Case& c) { return signature_for(*formula, c); };
  operation.size_defaults = formula->sizes;
  operation.effort = effort_of_formula;
  const std::vector<std::string>& sizes = formula->size_names;
  // Where n has a default, that may be one of the others.
  const bool has_n =
      std::count(sizes.begin(), sizes.end(), "n") != 0 && formula->sizes.count("n") == 0;
  for (const std::string& size : sizes) {
    if (formula->batch_sizes.count(size) != 0) operation.size_defaults.emplace(size, "1");
    if (has_n && size != "n") operation.size_defaults.emplace(size, "n");
  }
  operation.formula = std::move(formula);
  return operation;
}

}  // namespace vclcheck::formula
