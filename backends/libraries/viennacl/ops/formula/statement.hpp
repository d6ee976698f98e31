#pragma once

#include <deque>

#include <viennacl/scheduler/execute.hpp>

#include "backends/libraries/viennacl/ops/formula/intermediate.hpp"

namespace vclcheck::ops::formula {

namespace scheduler = viennacl::scheduler;

/// One statement of viennacl::scheduler. It takes in the steps before it that have its shape and
/// serve nothing else.
template <typename T>
class Statement {
 public:
  using ValueOf = std::function<Intermediate<T>(std::size_t step)>;

  Statement(const Formula& call, const std::vector<std::size_t>& uses, ValueOf value_of)
      : call_(call), uses_(uses), value_of_(std::move(value_of)) {}

  static bool can_take(const Formula& call, std::size_t index) {
    const Formula::Step& step = call.steps[untransposed(call, index)];
    if (step.function == Function::Product) return step.rows > 1;
    return operations().count(step.function) != 0;
  }

  /// The last step of a formula that overwrites an operand is computed in that operand's place.
  Intermediate<T> run(std::size_t index) && {
    shape_ = &call_.steps[index];
    const auto old = std::find_if(call_.steps.begin(), call_.steps.end(),
                                  [](auto& step) { return step.operand == kResult.name; });
    const bool is_in_place = index + 1 == call_.steps.size() && old != call_.steps.end();
    const auto target = static_cast<std::size_t>(old - call_.steps.begin());
    Intermediate<T> out = is_in_place ? value_of_(target).copied(shape_->rows, shape_->cols)
                                      : Intermediate<T>(shape_->rows, shape_->cols);
    // A product of matrices multiplies the old result by 0, and new memory may hold NaN.
    if (!is_in_place) out.vector().clear();
    const Element left = hold(is_in_place ? target : index, out, is_vector());
    nodes_.emplace_back();
    if (is_in_place && call_.accumulates && shape_->of[0] == target) {
      const auto update = shape_->function == Function::Add
                              ? scheduler::OPERATION_BINARY_INPLACE_ADD_TYPE
                              : scheduler::OPERATION_BINARY_INPLACE_SUB_TYPE;
      set(0, left, update, argument(shape_->of[1]));
    } else {
      set(0, left, scheduler::OPERATION_BINARY_ASSIGN_TYPE, composite(untransposed(call_, index)));
    }
    scheduler::execute(scheduler::statement(nodes_));
    if (!is_vector()) out.matrix() = *matrices_.front();
    return out;
  }

 private:
  using Element = scheduler::lhs_rhs_element;
  using Operator = scheduler::operation_node_type;

  static const std::map<Function, Operator>& operations() {
    static const std::map<Function, Operator> known{
        {Function::Add, scheduler::OPERATION_BINARY_ADD_TYPE},
        {Function::Subtract, scheduler::OPERATION_BINARY_SUB_TYPE},
        {Function::Multiply, scheduler::OPERATION_BINARY_ELEMENT_PROD_TYPE},
        {Function::Divide, scheduler::OPERATION_BINARY_ELEMENT_DIV_TYPE},
        {Function::Abs, scheduler::OPERATION_UNARY_FABS_TYPE},
        {Function::Sqrt, scheduler::OPERATION_UNARY_SQRT_TYPE},
        {Function::Exp, scheduler::OPERATION_UNARY_EXP_TYPE},
        {Function::Log, scheduler::OPERATION_UNARY_LOG_TYPE},
        {Function::Tanh, scheduler::OPERATION_UNARY_TANH_TYPE}};
    return known;
  }

  /// A row and a column are the same vector here.
  static std::size_t untransposed(const Formula& call, std::size_t index) {
    const Formula::Step& step = call.steps[index];
    return step.function == Function::Transpose && std::min(step.rows, step.cols) == 1 ? step.of[0]
                                                                                       : index;
  }

  [[nodiscard]] bool is_vector() const { return std::min(shape_->rows, shape_->cols) == 1; }

  Element hold(std::size_t index, const Intermediate<T>& value, bool as_vector) {
    Element element{};
    if (as_vector) {
      scheduler::statement::add_element(0, element,
                                        vectors_.emplace_back(value.memory(), value.count(), 0, 1));
    } else {
      scheduler::statement::add_element(0, element, *matrices_.emplace_back(value.padded()));
    }
    return held_[{index, as_vector, value.count()}] = element;
  }

  Element leaf(std::size_t index, const Formula::Step& shape, bool as_vector) {
    const auto known = held_.find({index, as_vector, shape.count()});
    return known != held_.end()
               ? known->second
               : hold(index, value_of_(index).spread(shape.rows, shape.cols), as_vector);
  }

  Element argument(std::size_t index) {
    const std::size_t inner = untransposed(call_, index);
    const bool joins = can_take(call_, index) && uses_[index] == 1 && uses_[inner] == 1 &&
                       call_.steps[index].count() == shape_->count();
    return joins ? composite(inner) : leaf(index, *shape_, is_vector());
  }

  void set(std::size_t node, const Element& left, Operator type,
           const std::optional<Element>& right) {
    nodes_[node] = {
        left,
        {right ? scheduler::OPERATION_BINARY_TYPE_FAMILY : scheduler::OPERATION_UNARY_TYPE_FAMILY,
         type},
        right.value_or(Element{})};
  }

  Element composite(std::size_t index) {
    const Formula::Step& step = call_.steps[index];
    const Formula::Step& second = call_.steps[step.of[1]];
    const std::size_t node = nodes_.size();
    nodes_.emplace_back();
    if (step.function == Function::Product) {
      set(node, leaf(step.of[0], call_.steps[step.of[0]], false),
          is_vector() ? scheduler::OPERATION_BINARY_MAT_VEC_PROD_TYPE
                      : scheduler::OPERATION_BINARY_MAT_MAT_PROD_TYPE,
          leaf(is_vector() ? untransposed(call_, step.of[1]) : step.of[1], second, is_vector()));
    } else if (step.arity() == 1) {
      set(node, argument(step.of[0]), operations().at(step.function), std::nullopt);
    } else if (second.function == Function::Constant &&
               (step.function == Function::Multiply || step.function == Function::Divide)) {
      Element scalar{};
      scheduler::statement::add_element(0, scalar, static_cast<T>(second.number));
      set(node, argument(step.of[0]),
          step.function == Function::Multiply ? scheduler::OPERATION_BINARY_MULT_TYPE
                                              : scheduler::OPERATION_BINARY_DIV_TYPE,
          scalar);
    } else {
      set(node, argument(step.of[0]), operations().at(step.function), argument(step.of[1]));
    }
    Element element{};
    element.type_family = scheduler::COMPOSITE_OPERATION_FAMILY;
    element.node_index = node;
    return element;
  }

  const Formula& call_;
  const std::vector<std::size_t>& uses_;
  ValueOf value_of_;
  const Formula::Step* shape_ = nullptr;
  scheduler::statement::container_type nodes_;
  std::map<std::tuple<std::size_t, bool, std::size_t>, Element> held_;
  std::deque<viennacl::vector_base<T>> vectors_;
  std::vector<std::unique_ptr<viennacl::matrix_base<T>>> matrices_;
};

}  // namespace vclcheck::ops::formula
