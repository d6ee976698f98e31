#include "api/judge/question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/judge/views.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/progress.hpp"
#include "harness/base/text.hpp"
#include "harness/judging/typed_verdict.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck::api {
namespace {

using Views = std::map<std::string, ArrayView>;

template <typename Work>
auto refusing_plainly(Work work) try {
  return work();
} catch (const CaseError& error) {
  throw std::invalid_argument(fmt::format("{}: {}", error.key, error.what()));
} catch (const InputError& error) {
  throw std::invalid_argument(error.what());
} catch (const Misfit& misfit) {
  throw std::invalid_argument(std::string("cannot judge an operation ") + misfit.what());
}

/// How many last axes of each operand are no part of a stack.
std::map<std::string, std::size_t> ranks_of(const Operation* operation, const Views& operands,
                                            const Parameters& settings) {
  std::map<std::string, std::size_t> ranks;
  for (const auto& each : operands) ranks[each.first] = 2;
  if (operation == nullptr || operation->formula) return ranks;
  Case c{operation, operation->types.front(), settings, {}, {}, {}};
  for (const Signature& signature : signatures_of(c)) {
    for (const Slot& slot : signature.operands) {
      if (!slot.shape.is_matrix && ranks.count(slot.name) != 0) ranks[slot.name] = 1;
    }
  }
  return ranks;
}

bool is_narrower(ScalarType a, ScalarType b) {
  return traits_of(a).digits < traits_of(b).digits;
}

/// The result's own type, and that of the operands if it is another. A formula may compute each
/// step in the type of that step's operands, and any other operation does so in the widest.
std::vector<ScalarType> types_to_try(const FileCase& given, const Operand& result) {
  const Operation& operation = *given.written().operation;
  std::vector<ScalarType> floats;
  std::vector<ScalarType> integers;
  for (const auto& source : given.written().sources) {
    const ScalarType type = std::get<Literal>(source.second).load()->values.type;
    (is_integer(type) ? integers : floats).push_back(component_of(type));
  }
  const ScalarType own = component_of(result.values.type);
  const std::vector<ScalarType>& deciding = floats.empty() ? integers : floats;
  const auto [narrowest, widest] =
      std::minmax_element(deciding.begin(), deciding.end(), is_narrower);
  const ScalarType theirs = operation.formula ? *narrowest : *widest;
  // An index or a count says nothing of the type that was computed in.
  std::vector<ScalarType> types{is_integer(own) ? theirs : own};
  if (!is_integer(own) && !is_integer(theirs) && theirs != own)
    types.insert(is_fp8(theirs) ? types.begin() : types.end(), theirs);
  if (given.has_complex_values() || !contains(operation.types, ScalarType::F64) ||
      (is_complex(result.values.type) && contains(operation.types, ScalarType::C64))) {
    for (ScalarType& type : types)
      type = type == ScalarType::F64 ? ScalarType::C64 : ScalarType::C32;
  }
  return types;
}

std::string index_text(std::size_t index, const Axes& axes) {
  Axes place = axes;
  for (std::size_t axis = axes.size(); axis-- > 0; index /= axes[axis])
    place[axis] = index % axes[axis];
  return fmt::format("[{}]", fmt::join(place, ", "));
}

/// Broadcasts the operands to one stack, and gives its axes. `named` is null for a formula in
/// place.
Axes stack_all(const Operation* named, const std::map<std::string, std::size_t>& ranks,
               Views& operands) {
  Axes stack;
  for (const auto& [name, view] : operands)
    stack = broadcast_together(stack, leading_axes(view, ranks.at(name)));
  // In a formula, a matrix or a vector stands for all entries as it is.
  const bool broadcasts_itself =
      named == nullptr || (named->formula && named->formula->batch_sizes.empty());
  for (auto& [name, view] : operands) {
    const bool stays_one =
        broadcasts_itself && matrices_in(leading_axes(view, ranks.at(name))) == 1;
    view =
        broadcast_to(view, stays_one || matrices_in(stack) == 1 ? Axes() : stack, ranks.at(name));
  }
  return stack;
}

/// The higher, the worse.
std::pair<int, double> gravity_of(const Judgement& judgement) {
  const int kind = judgement.status == Judgement::Status::Fail ? 2 : (judgement ? 0 : 1);
  return {kind, judgement.ratio > 0 ? judgement.ratio / judgement.limit : 0};
}

}  // namespace

Question::Question(const std::string& operation, const ArrayView& result,
                   const std::vector<Input>& inputs)
    : habits_(own::usual_habits()) {
  Progress::line().mute();
  // Nothing is known of the code, so it may use tensor cores.
  habits_.accumulator_truncates = true;
  refusing_plainly([&] {
    Views operands;
    take_settings(inputs, operands);
    const Operation* named = is_formula(operation) ? nullptr : &operation_for(operation);
    const bool has_formula = named == nullptr || named->formula;
    const std::map<std::string, std::size_t> ranks = ranks_of(named, operands, settings_);
    const Axes stack = stack_all(named, ranks, operands);
    const ArrayView whole = checked("the result", result);
    const bool has_only_matrices =
        std::all_of(ranks.begin(), ranks.end(), [](auto& each) { return each.second == 2; });
    if (matrices_in(stack) == 0)
      throw std::invalid_argument("the stack is empty, so there is nothing to judge");
    if (matrices_in(stack) > 1 && (whole.shape.size() < stack.size() ||
                                   !std::equal(stack.begin(), stack.end(), whole.shape.begin()))) {
      throw std::invalid_argument(
          fmt::format("the result is {}, but the operands are a stack of {}",
                      fmt::join(whole.shape, "x"), fmt::join(stack, "x")));
    }
    if (matrices_in(stack) == 1 || has_formula || (has_only_matrices && declares(*named, "batch")))
      return add_part(operation, operands, whole);
    stack_ = stack;
    for (std::size_t index = 0; index < matrices_in(stack); ++index) {
      Views entries;
      for (const auto& [name, view] : operands) entries[name] = entry_of(view, stack.size(), index);
      add_part(operation, entries, entry_of(whole, stack.size(), index));
    }
  });
}

void Question::take_settings(const std::vector<Input>& inputs, Views& operands) {
  for (const Input& input : inputs) {
    if (operands.count(input.name) != 0 || settings_.has(input.name))
      throw std::invalid_argument(input.name + " is given twice");
    std::visit(
        [&](const auto& content) {
          if constexpr (!std::is_same_v<decltype(content), const ArrayView&>) {
            settings_.values[input.name] = content;
          } else if (const ArrayView view = checked(input.name, content); !view.shape.empty()) {
            operands[input.name] = view;
          } else {
            const Array one = operand_of(view).values;
            settings_.values[input.name] =
                contract::value_of(Scalar(static_cast<double>(one[0]),
                                          is_complex(one.type) ? static_cast<double>(one[1]) : 0));
          }
        },
        input.content);
  }
  if (const auto type = settings_.values.extract("type"))
    type_ = type_named(text_of(type.mapped()));
  const auto take_count = [&](const char* key, double lowest, double highest,
                              std::uint32_t& count) {
    const auto given = settings_.values.extract(key);
    if (!given) return;
    const Parameter declared = Parameter::integer(key, "", std::nullopt, lowest, highest);
    count = static_cast<std::uint32_t>(std::get<std::int64_t>(declared.checked(given.mapped())));
  };
  take_count("accumulator_bits", 8, 24, habits_.fp8_accumulator_bits);
  take_count("accumulator_terms", 1, 1e9, habits_.fp8_accumulator_terms);
}

void Question::add_part(const std::string& operation, const Views& operands,
                        const ArrayView& result) {
  std::map<std::string, Literal> literals;
  for (const auto& [name, view] : operands) {
    Literal& literal = literals[name] = Literal::holding(operand_of(view));
    literal.leading = leading_axes(view, 2);
  }
  parts_.push_back({FileCase("judge", operation, literals, settings_), operand_of(result)});
}

Judgement Question::answer_to(const Part& part) const {
  std::optional<Judgement> first;
  const std::vector<ScalarType> types =
      type_ ? std::vector{*type_} : types_to_try(part.given, part.result);
  for (const ScalarType type : types) {
    try {
      const TypedVerdict typed = judged_in(type, part.given, part.result, habits_);
      Judgement judgement = judgement_of(typed.verdict, type);
      if (judgement.status != Judgement::Status::Fail) return judgement;
      if (!first) first = std::move(judgement);
    } catch (const CaseError&) {  // The operands may fit the other type.
      if (type == types.back() && !first) throw;
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(std::string("the given result ") + error.what());
    }
  }
  return first.value();
}

Judgement Question::answer() const {
  return refusing_plainly([&] {
    std::optional<Judgement> worst;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Judgement next = answer_to(parts_[index]);
      if (!stack_.empty() && !next)
        next.reason = fmt::format("in entry {}, {}", index_text(index, stack_), next.reason);
      const double digits = std::min(next.digits, worst ? worst->digits : HUGE_VAL);
      if (!worst || gravity_of(next) > gravity_of(*worst)) worst = std::move(next);
      worst->digits = digits;
    }
    return worst.value();
  });
}

Judgement judgement_of(const Verdict& verdict, ScalarType type) {
  static_assert(static_cast<int>(Verdict::Kind::Fail) == static_cast<int>(Judgement::Status::Fail));
  const Measurement& measured = verdict.measurement;
  return {static_cast<Judgement::Status>(verdict.kind),
          verdict.reason,
          std::string(name_of(type)),
          measured.ratio,
          measured.limit,
          measured.rel_error,
          verdict.digits};
}

}  // namespace vclcheck::api
