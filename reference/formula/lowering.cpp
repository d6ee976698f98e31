#include "reference/formula/lowering.hpp"

#include <fmt/format.h>

#include "reference/cases/operation.hpp"

namespace vclcheck::formula {
namespace {

/// Each function gives the index of a step. Only the steps that the result needs are made.
class Lowering {
 public:
  Lowering(const Checked& formula, const Parameters& parameters)
      : formula_(formula), parameters_(parameters), made_(formula.shapes.size()) {
    const Dims& result = formula.result();
    batch_.assign(result.begin(),
                  result.begin() + static_cast<std::ptrdiff_t>(formula.leading_axes(result)));
    if (formula.batch_sizes.empty() && parameters.has("batch")) batch_ = {"batch"};
  }

  contract::Formula run() && {
    auto call = contract::read<contract::Formula>(parameters_);
    steps_.resize(step_for(formula_.syntax.result) + 1);
    call.steps = std::move(steps_);
    for (const std::string& size : batch_) call.entries *= size_named(size, parameters_);
    call.accumulates = formula_.syntax.accumulates && !formula_.syntax.overwritten.empty();
    return call;
  }

 private:
  std::size_t add(Step step) {
    total_ += step.count();
    if (step.count() > kMaxElements || total_ > kMostIntermediates) {
      throw Mistake(at_, fmt::format("this value is {}x{}; the limits are {} elements for one "
                                     "intermediate, and {} for all together",
                                     step.rows, step.cols, kMaxElements, kMostIntermediates));
    }
    steps_.push_back(std::move(step));
    return steps_.size() - 1;
  }

  [[nodiscard]] Step shaped(Function function, const Dims& dims) const {
    const std::size_t rank = dims.size() - formula_.leading_axes(dims);
    const auto size = [&](std::size_t back) {
      return back <= rank ? size_named(dims[dims.size() - back], parameters_) : 1;
    };
    return {function, size(2), size(1)};
  }

  std::size_t constant(double value, const Dims& dims = {}) {
    Step step = shaped(Function::Constant, dims);
    step.number = value;
    return add(step);
  }

  std::size_t transposed(std::size_t of) {
    if (steps_[of].count() == 1) return of;
    if (steps_[of].function == Function::Transpose) return steps_[of].of[0];
    return add({Function::Transpose, steps_[of].cols, steps_[of].rows, {of}});
  }

  std::size_t negated(std::size_t of) {
    return add({Function::Negate, steps_[of].rows, steps_[of].cols, {of}});
  }

  std::size_t operand(const std::string& name, const Dims& dims) {
    Step step = shaped(Function::Operand, dims);
    step.operand = name == formula_.syntax.overwritten ? contract::kResult : name;
    Dims own(dims.begin(), dims.begin() + static_cast<std::ptrdiff_t>(formula_.leading_axes(dims)));
    if (has_implicit_batch(formula_, dims, parameters_)) own = {"batch"};
    own.insert(own.begin(), batch_.size() - std::min(own.size(), batch_.size()), "1");
    for (std::size_t axis = 0; axis < batch_.size(); ++axis) {
      const std::size_t size = size_named(batch_[axis], parameters_);
      if (own[axis] == "1") {
        step.repeats *= step.parts > 1 ? size : 1;
      } else if (step.repeats > 1 && size > 1) {
        throw Mistake(at_, fmt::format("the shape {} is repeated between two of its leading axes; "
                                       "give all of its values",
                                       dims_text(dims)));
      } else {
        step.parts *= size;
      }
    }
    return add(step);
  }

  std::size_t named(const std::string& name) {
    if (const Dims* dims = formula_.operand(name)) return operand(name, *dims);
    const Value& value = parameters_.values.at(name);
    if (const auto* flag = std::get_if<bool>(&value)) return constant(*flag ? 1 : 0);
    const auto* size = std::get_if<std::int64_t>(&value);
    return constant(size != nullptr ? static_cast<double>(*size) : std::get<double>(value));
  }

  std::size_t reduction(const Node& node) {
    const Dims& dims = formula_.shapes[node.of[0]];
    std::size_t value = argument(node, 0);
    const bool along_rows = node.axis && axis_index(node, dims) + 1 == dims.size();
    if (node.axis && !along_rows) value = transposed(value);
    if (!node.axis && steps_[value].rows > 1)
      value = add({Function::Flatten, 1, steps_[value].count(), {value}});
    const std::size_t rows = steps_[value].rows;
    const auto length = static_cast<double>(steps_[value].cols);
    const bool adds = node.kind == Node::Kind::Sum || node.kind == Node::Kind::Mean;
    if (node.kind == Node::Kind::Min) value = negated(value);
    value = add({adds ? Function::RowSum : Function::RowMax, rows, 1, {value}});
    if (node.kind == Node::Kind::Min) value = negated(value);
    if (node.kind == Node::Kind::Mean)
      value = add({Function::Divide, rows, 1, {value, constant(length)}});
    return along_rows && node.keeps_dims ? value : transposed(value);
  }

  /// A vector on the right is a column for the time being.
  std::size_t product(Function function, const Node& node) {
    const bool of_vector = formula_.shapes[node.of[1]].size() == 1;
    const std::size_t left = argument(node, 0);
    const std::size_t right = of_vector ? transposed(argument(node, 1)) : argument(node, 1);
    const std::size_t value = add({function, steps_[left].rows, steps_[right].cols, {left, right}});
    return of_vector ? transposed(value) : value;
  }

  std::size_t elementwise(const Node& node, const Dims& dims) {
    Step step = shaped(node.function, dims);
    step.of[0] = argument(node, 0);
    // A flag picks its branch once and for all.
    if (node.function == Function::Where && steps_[step.of[0]].function == Function::Constant) {
      const std::size_t branch = argument(node, steps_[step.of[0]].number != 0 ? 1 : 2);
      if (steps_[branch].count() == step.count()) return branch;
    }
    for (std::size_t i = 1; i < node.of.size(); ++i) step.of.at(i) = argument(node, i);
    return add(step);
  }

  std::size_t argument(const Node& node, std::size_t index) {
    const std::size_t step = step_for(node.of[index]);
    at_ = node.at;
    return step;
  }

  std::size_t make(const Node& node, const Dims& dims) {
    at_ = node.at;
    switch (node.kind) {
      case Node::Kind::Name:
        return named(node.name);
      case Node::Kind::Number:
        return constant(node.number);
      case Node::Kind::OnesLike:
        return constant(1, dims);
      case Node::Kind::Length: {
        const Dims& of = formula_.shapes[node.of[0]];
        return constant(static_cast<double>(size_named(of[axis_index(node, of)], parameters_)));
      }
      case Node::Kind::Elementwise:
        return elementwise(node, dims);
      case Node::Kind::Transpose:
        return dims.size() < 2 ? argument(node, 0) : transposed(argument(node, 0));
      case Node::Kind::Tril: {
        Step step = shaped(Function::Tril, dims);
        step.of[0] = argument(node, 0);
        step.number = node.axis.value_or(0);
        return add(step);
      }
      case Node::Kind::Inverse: {
        Step step = shaped(Function::Solve, dims);
        step.of = {argument(node, 0), add(shaped(Function::Identity, dims))};
        return add(step);
      }
      case Node::Kind::Solve:
        return product(Function::Solve, node);
      case Node::Kind::Product:
        return product(Function::Product, node);
      default:
        return reduction(node);
    }
  }

  std::size_t step_for(std::size_t node) {
    if (!made_[node]) made_[node] = make(formula_.syntax.nodes[node], formula_.shapes[node]);
    return *made_[node];
  }

  const Checked& formula_;
  const Parameters& parameters_;
  Dims batch_;
  std::vector<std::optional<std::size_t>> made_;
  std::vector<Step> steps_;
  std::size_t total_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

contract::Formula lowered(const Checked& formula, const Parameters& parameters) {
  return Lowering(formula, parameters).run();
}

bool has_implicit_batch(const Checked& formula, const Dims& dims, const Parameters& parameters) {
  return formula.batch_sizes.empty() && dims.size() == 2 && parameters.has("batch");
}

}  // namespace vclcheck::formula
