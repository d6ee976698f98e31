#include <fmt/format.h>

#include "reference/cases/case.hpp"
#include "reference/cases/operation.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

std::string element_name(const Operand& operand, std::size_t element) {
  const Extent extent = operand.extent();
  if (!extent.is_matrix) return fmt::format("element {}", element);
  if (!operand.pattern)
    return fmt::format("element ({}, {})", element / extent.cols, element % extent.cols);
  return fmt::format("element ({}, {})", operand.pattern->row_of(element),
                     operand.pattern->columns[element]);
}

/// The literal's values in `type`. Rounding is fine; overflow and vanishing are refused.
Operand converted(const std::string& key, const Literal& literal, ScalarType type) {
  const std::shared_ptr<const Operand> source = literal.load();
  const Array& from = source->values;
  if (from.type == type) return *source;
  Operand result{Array(type, from.extent), source->pattern};
  const Format format = format_of(type);
  const std::size_t parts = components_in(from.type);
  for (std::size_t i = 0; i < from.components(); ++i) {
    const Wide value = from[i];
    const auto refusal = [&](const char* problem) {
      return CaseError(
          key, fmt::format("{}{}{} {} {}: {}", literal.origin, literal.origin.empty() ? "" : ": ",
                           element_name(*source, i / parts), problem, name_of(type),
                           static_cast<double>(value)));
    };
    if (i % parts >= components_in(type)) {
      if (value != 0) throw refusal("has an imaginary part, which does not fit");
      continue;
    }
    if (is_integer(type) &&
        !(value >= format.lowest && value <= format.highest && value == trunc(value))) {
      throw refusal("does not fit");
    }
    const std::size_t target = i / parts * components_in(type) + i % parts;
    result.values.set(target, value);
    const Wide stored = result.values[target];
    if ((isfinite(value) && !isfinite(stored)) || isnan(value) != isnan(stored) ||
        (value != 0 && stored == 0))
      throw refusal("does not fit");
  }
  return result;
}

void check_needs(const Slot& slot, const Operand& operand, const Case& c) {
  if (slot.needs == Needs::Nothing) return;
  const Array& values = operand.values;
  for (std::size_t i = 0; i < values.components(); ++i) {
    if (isfinite(values[i])) continue;
    throw CaseError(slot.name, fmt::format("{} is not finite, and {} refuses such input",
                                           element_name(operand, i / components_in(values.type)),
                                           c.operation->name));
  }
  if (slot.needs != Needs::Symmetric) return;
  const Asymmetry found = asymmetry_of(values);
  if (found.size > 0) throw CaseError(slot.name, found.text(values));
}

/// Before it is rounded, so that the halves stay equal in any type.
Literal symmetrized_literal(const Slot& slot, const Literal& literal) {
  Array values = densified(*literal.load());
  if (!is_complex(values.type)) values = in_type(values, ScalarType::F64);
  const Asymmetry found = asymmetry_of(values);
  if (!found.is_from_rounding())
    throw CaseError(slot.name, found.text(values) + ", which is too much for symmetrize");
  Literal mean = Literal::holding({symmetrized(std::move(values)), std::nullopt});
  mean.origin = literal.origin;
  return mean;
}

Operand literal_input(const Slot& slot, const Literal& literal, const Case& c) {
  const bool symmetrizes = slot.name == contract::kA.name && c.parameters.has("symmetrize") &&
                           c.parameters.flag("symmetrize");
  Operand operand = converted(slot.name, symmetrizes ? symmetrized_literal(slot, literal) : literal,
                              slot.type.value_or(c.type));
  const Extent extent = slot.shape.extent(c.parameters);
  if (!slot.sparse) {
    Array dense = operand.pattern ? densified(operand) : std::move(operand.values);
    const std::size_t given = dense.extent.count();
    if (given != extent.count()) {  // One matrix stands for a whole batch.
      dense = gather(dense, extent, [&](auto i, auto j) { return (i * extent.cols + j) % given; });
    }
    operand = {reshaped(std::move(dense), extent), std::nullopt};
  } else if (!operand.pattern) {
    operand = sparsified(reshaped(std::move(operand.values), extent));
  }
  check_needs(slot, operand, c);
  return operand;
}

}  // namespace

Literal Literal::holding(Operand operand) {
  const auto held = std::make_shared<const Operand>(std::move(operand));
  return {held->extent(), [held] { return std::shared_ptr<const Operand>(held); }, ""};
}

std::vector<std::size_t> Literal::axes() const {
  if (!extent.is_matrix || (is_text && leading.empty() && std::min(extent.rows, extent.cols) == 1))
    return {extent.count()};
  std::vector<std::size_t> all = leading;
  all.insert(all.end(),
             {extent.rows / std::max<std::size_t>(matrices_in(leading), 1), extent.cols});
  return all;
}

void check_values(const Case& checked_case) {
  for (const Slot& slot : checked_case.operation->signature(checked_case).operands) {
    if (const auto* literal = std::get_if<Literal>(&checked_case.sources.at(slot.name))) {
      literal_input(slot, *literal, checked_case);
    }
  }
  if (checked_case.expect && !is_complex(checked_case.type)) {
    converted("expect", *checked_case.expect, ScalarType::F64);
  }
}

Inputs make_inputs(const Case& checked_case, std::uint64_t seed) {
  Inputs inputs;
  const std::vector<Slot> slots = checked_case.operation->signature(checked_case).operands;
  for (const Slot& slot : slots) {
    const Source& source = checked_case.sources.at(slot.name);
    if (const auto* literal = std::get_if<Literal>(&source)) {
      inputs[slot.name] = literal_input(slot, *literal, checked_case);
    } else {
      const Array* first = inputs.empty() ? nullptr : &inputs.at(slots.front().name).values;
      Operand operand = generate(std::get<Generated>(source), slot, checked_case, seed, first);
      if (!all_finite(operand.values)) check_needs(slot, operand, checked_case);
      inputs[slot.name] = std::move(operand);
    }
  }
  return inputs;
}

WideMatrix expected_values(const Case& checked_case) {
  const ScalarType type =
      checked_case.operation->signature(checked_case).result_type.value_or(checked_case.type);
  const Literal& literal = *checked_case.expect;
  if (is_complex(type) != is_complex(literal.load()->values.type)) {
    return widened(densified(
        converted("expect", literal, is_complex(type) ? ScalarType::C64 : ScalarType::F64)));
  }
  return widened(densified(*literal.load()));
}

}  // namespace vclcheck
