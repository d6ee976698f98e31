#include "backends/libraries/viennacl/ops/formula/statement.hpp"
#include "backends/libraries/viennacl/ops/formula/steps.hpp"

// Evaluates a formula, one entry of its batch at a time. Intermediates stay on the device.
namespace vclcheck::ops::formula {

/// Of a part of a buffer, whose elements are counted row by row.
Strides strides_in(const Placement& p, std::size_t first, const Formula::Step& part) {
  if (first + part.count() > p.batch * p.count())
    throw std::out_of_range("a step reads past its operand");
  const auto offset = [&](std::size_t element) {
    const std::size_t row = element / p.cols.size;
    return row / p.rows.size * p.padded_count() +
           p.offset(row % p.rows.size, element % p.cols.size);
  };
  return {offset(first), part.rows > 1 ? offset(first + part.cols) - offset(first) : 0,
          part.cols > 1 ? offset(first + 1) - offset(first) : 0};
}

/// How often the result needs each step.
std::vector<std::size_t> uses_of(const std::vector<Formula::Step>& steps) {
  std::vector<std::size_t> uses(steps.size());
  uses.at(steps.size() - 1) = 1;
  for (std::size_t i = steps.size(); i-- > 0;) {
    for (std::size_t j = 0; uses[i] > 0 && j < steps[i].arity(); ++j) {
      if (steps[i].of.at(j) >= i) throw std::out_of_range("a step reads a later one");
      ++uses[steps[i].of.at(j)];
    }
  }
  return uses;
}

template <typename T>
class Entry {
 public:
  Entry(Job& job, const Formula& call, std::size_t entry)
      : job_(job), call_(call), entry_(entry), uses_(uses_of(call.steps)), uses_left_(uses_) {}

  void run() {
    const Formula::Step& last = call_.steps.back();
    const Intermediate<T> result = value_of(call_.steps.size() - 1);
    move<T>(result.memory(), result.strides(), handle_of(job_, kResult),
            strides_in(job_.placement(kResult), entry_ * last.count(), last), last.rows, last.cols);
  }

 private:
  /// It is kept until its last use.
  Intermediate<T> value_of(std::size_t index) {
    if (values_.count(index) == 0) values_.emplace(index, evaluated(index));
    Intermediate<T> value = values_.at(index);
    if (--uses_left_[index] == 0) values_.erase(index);
    return value;
  }

  Intermediate<T> evaluated(std::size_t index) {
    const Formula::Step& step = call_.steps[index];
    if (step.function == Function::Operand) {
      Intermediate<T> loaded(step.rows, step.cols);
      move<T>(handle_of(job_, {step.operand.c_str()}),
              strides_in(job_.placement(step.operand), step.first_for(entry_), step),
              loaded.memory(), loaded.strides(), step.rows, step.cols);
      return loaded;
    }
    if (call_.via == Formula::Via::Scheduler && Statement<T>::can_take(call_, index))
      return Statement<T>(call_, uses_, [this](std::size_t leaf) { return value_of(leaf); })
          .run(index);
    Arguments<T> arguments;
    for (std::size_t j = 0; j < step.arity(); ++j) arguments.push_back(value_of(step.of.at(j)));
    return computed(step, std::move(arguments));
  }

  Job& job_;
  const Formula& call_;
  std::size_t entry_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> uses_left_;
  std::map<std::size_t, Intermediate<T>> values_;
};

void run(Job& job, const Formula& call) {
  visit_real(job.type(), [&](auto zero) {
    for (std::size_t entry = 0; entry < call.entries; ++entry)
      Entry<decltype(zero)>(job, call, entry).run();
  });
}

Offering<Formula> offering() {
  // Operands are copied before use, so they need no padding.
  return with_reductions(Offering<Formula>({ScalarType::F32, ScalarType::F64}, {1, true})
                             .only(&Formula::mixes_types, false));
}

const Implementation kFormula(offering, run);

}  // namespace vclcheck::ops::formula
