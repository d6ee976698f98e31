#include "reference/formula/evaluation.hpp"

#include "reference/fast/parallel.hpp"
#include "reference/formula/schedule.hpp"
#include "reference/formula/solving.hpp"

namespace vclcheck::formula {
namespace {

/// Some bounds can be reached, such as that of a comparison, so their own rounding must not count.
constexpr double kMargin = 1 + 0x1p-30;

/// How many terms of one step are looked at for its limits.
struct Effort {
  std::size_t sums = std::size_t{1} << 19U;
  std::size_t products = std::size_t{1} << 10U;
};

template <typename Real>
Rounding<Real> rounding_in(const Computation& computation, bool truncates) {
  const auto real = [](const Wide& value) { return static_cast<Real>(value); };
  const Format format = format_of(computation.type);
  const ScalarType sums = computation.stores_all ? computation.stored.value() : computation.type;
  const bool has_eight_bits =
      std::any_of(computation.operands.begin(), computation.operands.end(),
                  [](const auto& operand) { return is_fp8(operand.second->type); });
  const bool is_single = computation.type == ScalarType::F32;
  Rounding<Real> rounding{real(format.roundoff),
                          real(is_single ? format.smallest_normal : Wide(4 * format.smallest)),
                          real(format_of(sums).highest),
                          0,
                          0,
                          {sums, truncates},
                          accumulator_for(sums, has_eight_bits, computation.habits)};
  rounding.products.truncates = truncates || (is_single && rounding.products.truncates);
  if (!computation.stored) return rounding;
  rounding.stored_u = real(format_of(*computation.stored).roundoff);
  rounding.stored_tiny = real(format_of(*computation.stored).smallest);
  if (computation.stores_all) rounding.tiny = std::max(rounding.tiny, rounding.stored_tiny);
  return rounding;
}

template <typename Real>
class Evaluator {
 public:
  /// The largest limit of each step's sums.
  using Limits = std::vector<std::optional<double>>;

  Evaluator(const Computation& computation, bool truncates, Effort effort)
      : computation_(computation),
        steps_(computation.call.steps),
        schedule_(steps_),
        feeds_sums_(feeds_sums(steps_)),
        rounding_(rounding_in<Real>(computation, truncates)),
        effort_(effort),
        presets_(steps_.size()) {}

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }

  /// Computes what the blocks of this entry share.
  void turn_to(std::size_t entry) {
    if (entry_ == entry) return;
    entry_ = entry;
    shared_.assign(schedule_.shared, nullptr);
    Limits found(steps_.size());
    run(shared_, 0, {}, found);
  }

  /// From now on, all blocks take the limits of the first and the last.
  void preset_limits() {
    Limits found(steps_.size());
    static_cast<void>(lines(0, schedule_.block, found));
    static_cast<void>(lines((schedule_.blocks() - 1) * schedule_.block, schedule_.block, found));
    presets_ = found;
  }

  /// Up to `count` rows or columns of the result.
  [[nodiscard]] Values<Real> lines(std::size_t first, std::size_t count) const {
    Limits found(steps_.size());
    return lines(first, count, found);
  }

 private:
  using Held = std::vector<std::shared_ptr<Values<Real>>>;
  struct Lines {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  struct Window {
    Lines rows;
    Lines cols;
  };

  Values<Real> lines(std::size_t first, std::size_t count, Limits& found) const {
    Held held = shared_;
    held.resize(schedule_.tasks.size());
    run(held, schedule_.shared, {first, std::min(count, schedule_.length - first)}, found);
    return std::move(*held.back());
  }

  void run(Held& held, std::size_t begin, Lines block, Limits& found) const {
    for (std::size_t i = begin; i < held.size(); ++i) {
      const Schedule::Task& task = schedule_.tasks[i];
      const Step& step = steps_[task.step];
      const Window window{task.part == Schedule::Part::Rows ? block : Lines{0, step.rows},
                          task.part == Schedule::Part::Cols ? block : Lines{0, step.cols}};
      SumLimits limits{step.function == Function::RowSum ? effort_.sums : effort_.products,
                       task.part == Schedule::Part::All ? std::nullopt : presets_[task.step]};
      held[i] = std::make_shared<Values<Real>>(computed(task, window, held, limits));
      if (!task.is_slice) store(task.step, *held[i]);
      found[task.step] = std::max(found[task.step].value_or(0), limits.largest);
      for (const std::size_t done : task.frees) held[done].reset();
    }
  }

  Values<Real> computed(const Schedule::Task& task, const Window& window, const Held& held,
                        SumLimits& limits) const {
    const Step& step = steps_[task.step];
    const std::size_t rows = window.rows.count;
    const std::size_t cols = window.cols.count;
    const auto input = [&](std::size_t i) -> const Values<Real>& { return *held[task.inputs[i]]; };
    if (task.is_slice) {
      return input(0).gathered(rows, cols, [&](auto i, auto j) {
        return (window.rows.first + i) * step.cols + window.cols.first + j;
      });
    }
    const Elementwise<Real> each(rounding_);
    switch (step.function) {
      case Function::Operand:
        return loaded(step, window);
      case Function::Constant:
        return constant(step.number, rows, cols);
      case Function::Identity:
        return banded(constant(1, rows, cols), window, 0, 0);
      case Function::Tril:
        return banded(input(0), window, -HUGE_VAL, step.number);
      case Function::Transpose:
        return input(0).gathered(rows, cols, [rows](auto i, auto j) { return j * rows + i; });
      case Function::Flatten:
        return input(0).gathered(1, cols, [](auto /*row*/, auto j) { return j; });
      case Function::RowSum:
        return row_sums(input(0), rounding_, limits);
      case Function::RowMax:
        return row_maxima(input(0), rounding_);
      case Function::Product:
        return product_of(input(0), input(1), rounding_, limits);
      case Function::Solve:
        return solution_of(input(0), input(1), rounding_);
      case Function::Where:
        return each.chosen(input(0), input(1), input(2));
      default:
        return step.arity() == 1 ? each.of_one(step.function, input(0))
                                 : each.of_two(step.function, input(0), input(1));
    }
  }

  /// Code has to round a value that its type does not hold, and may flush a denormal bf16.
  [[nodiscard]] Real error_of_given(const Real& value) const {
    const bool is_held = computation_.type == ScalarType::F64
                             ? value == static_cast<double>(value)
                             : value == static_cast<float>(value) && abs(value) >= rounding_.tiny;
    return is_held || !isfinite(value) ? Real(0) : rounding_.rounded(value, 0, 2).error;
  }

  [[nodiscard]] Values<Real> loaded(const Step& step, const Window& window) const {
    const Array& array = *computation_.operands.at(step.operand);
    Values<Real> out(window.rows.count, window.cols.count);
    for (std::size_t i = 0; i < out.rows; ++i) {
      const std::size_t from =
          step.first_for(*entry_) + (window.rows.first + i) * step.cols + window.cols.first;
      Real* const row = &out.value[i * out.cols];
      if (array.type == ScalarType::F32) {
        for (std::size_t j = 0; j < out.cols; ++j) row[j] = array.get<float>(from + j);
      } else {
        for (std::size_t j = 0; j < out.cols; ++j) row[j] = static_cast<Real>(array[from + j]);
      }
    }
    for (std::size_t i = 0; array.type != computation_.type && i < out.count(); ++i)
      out.error[i] = error_of_given(out.value[i]);
    // Code may convert a wider operand to its short type.
    const bool is_wider = computation_.stored &&
                          traits_of(array.type).digits > traits_of(*computation_.stored).digits;
    for (std::size_t i = 0; is_wider && i < out.count(); ++i) {
      if (isfinite(out.value[i]) && !is_stored_exactly(static_cast<double>(out.value[i])))
        out.error[i] += rounding_.stored_u * abs(out.value[i]);
    }
    out.is_given = true;
    out.find_whether_plain(rounding_);
    return out;
  }

  [[nodiscard]] Values<Real> constant(double number, std::size_t rows, std::size_t cols) const {
    Values<Real> out(rows, cols);
    std::fill(out.value.begin(), out.value.end(), number);
    std::fill(out.error.begin(), out.error.end(), error_of_given(number));
    out.is_given = true;
    out.is_plain = rounding_.is_plain(out[0]);
    if (number >= 0 && out.is_plain)
      out.floor = std::max<Real>(out.value[0] * 0.99 - out.error[0], 0);
    return out;
  }

  /// Zeros outside these diagonals.
  static Values<Real> banded(Values<Real> a, const Window& window, double lowest, double highest) {
    for (std::size_t i = 0; i < a.rows; ++i) {
      for (std::size_t j = 0; j < a.cols; ++j) {
        const double diagonal =
            static_cast<double>(window.cols.first + j) - static_cast<double>(window.rows.first + i);
        if (diagonal >= lowest && diagonal <= highest) continue;
        a.set(i * a.cols + j, {});
        if (!a.terms.empty()) a.terms[i * a.cols + j] = 0;
      }
    }
    a.floor = std::min<Real>(a.floor, 0);
    return a;
  }

  /// Code in a short type may keep a value in it, unless the value is on its way into a sum.
  void store(std::size_t index, Values<Real>& values) const {
    const Function f = steps_[index].function;
    const bool rounds = f == Function::RowSum || (f >= Function::Sqrt && f <= Function::Power) ||
                        f == Function::Product || f == Function::Solve ||
                        (f == Function::Constant && !is_stored_exactly(steps_[index].number));
    if (!computation_.stored || !rounds || index + 1 == steps_.size() ||
        (feeds_sums_[index] && !computation_.stores_all))
      return;
    for (std::size_t i = 0; i < values.count(); ++i) {
      if (isfinite(values.value[i]))
        values.error[i] += rounding_.stored_u * (abs(values.value[i]) + values.error[i]);
    }
    values.find_whether_plain(rounding_);
  }

  [[nodiscard]] bool is_stored_exactly(double number) const {
    const ScalarType type = computation_.stored.value_or(ScalarType::F16);
    return short_value(short_bits(number, type), type) == number;
  }

  const Computation& computation_;
  const std::vector<Step>& steps_;
  Schedule schedule_;
  std::vector<bool> feeds_sums_;
  Rounding<Real> rounding_;
  Effort effort_;
  Limits presets_;
  std::optional<std::size_t> entry_;
  Held shared_;
};

bool is_worth_sampling(const contract::Formula& call, const Schedule& schedule) {
  std::size_t terms = 0;
  for (const Step& step : call.steps) {
    if (step.function == Function::RowSum) terms += call.steps[step.of[0]].count();
  }
  return terms * call.entries > std::size_t{1} << 20U || schedule.blocks() * call.entries > 64;
}

template <typename Real>
Evaluation evaluated_in(const Computation& computation) {
  const contract::Formula& call = computation.call;
  const Step& result = call.steps.back();
  Evaluation all{WideMatrix(call.entries * result.rows, result.cols),
                 std::vector<double>(call.entries * result.count())};
  Evaluator<Real> evaluator(computation, false, {});
  const Schedule& schedule = evaluator.schedule();
  for (std::size_t entry = 0; entry < call.entries; ++entry) {
    evaluator.turn_to(entry);
    if (entry == 0 && is_worth_sampling(call, schedule)) evaluator.preset_limits();
    fast::parallel_for(schedule.blocks(), [&](std::size_t block) {
      const std::size_t first = block * schedule.block;
      const Values<Real> values = evaluator.lines(first, schedule.block);
      const std::size_t start = entry * result.count() + first * (result.count() / schedule.length);
      for (std::size_t i = 0; i < values.count(); ++i) {
        all.value.data()[start + i] = values.value[i];
        all.error[start + i] =
            static_cast<double>(std::min<Real>(values.error[i] * kMargin, DBL_MAX));
        if (values[i].is_unknown()) all.error[start + i] = HUGE_VAL;
      }
    });
  }
  return all;
}

template <typename Real>
PerComponent own_errors_in(std::shared_ptr<const Computation> computation, bool truncates) {
  constexpr Effort kThorough{kMaxElements, std::size_t{1} << 18U};
  const auto evaluator = std::make_shared<Evaluator<Real>>(*computation, truncates, kThorough);
  return [computation = std::move(computation), evaluator, known_first = SIZE_MAX,
          known = std::vector<Real>()](std::size_t element) mutable -> Wide {
    const Step& result = computation->call.steps.back();
    // One row, or one block of the only row.
    const std::size_t span = result.rows > 1 ? result.cols : evaluator->schedule().block;
    const std::size_t inside = element % result.count();
    const std::size_t first = element - inside % span;
    if (first != std::exchange(known_first, first)) {
      evaluator->turn_to(element / result.count());
      known = (result.rows > 1 ? evaluator->lines(inside / span, 1)
                               : evaluator->lines(inside - inside % span, span))
                  .error;
    }
    return known[element - first] * kMargin;
  };
}

}  // namespace

Evaluation evaluated(const Computation& computation) {
  return computation.type == ScalarType::F64 ? evaluated_in<Wide>(computation)
                                             : evaluated_in<double>(computation);
}

PerComponent own_errors(std::shared_ptr<const Computation> computation, bool truncates) {
  return computation->type == ScalarType::F64
             ? own_errors_in<Wide>(std::move(computation), truncates)
             : own_errors_in<double>(std::move(computation), truncates);
}

}  // namespace vclcheck::formula
