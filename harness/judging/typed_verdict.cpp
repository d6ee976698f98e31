#include "harness/judging/typed_verdict.hpp"

#include <fmt/format.h>

#include "harness/base/text.hpp"
#include "harness/judging/saved_digits.hpp"
#include "harness/judging/saved_result.hpp"

namespace vclcheck {
namespace {

Case with_operands_rounded_to(ScalarType type, Case c) {
  for (auto& source : c.sources) {
    auto& literal = std::get<Literal>(source.second);
    Operand operand = *literal.load();
    if (is_complex(operand.values.type))
      throw CaseError(source.first, fmt::format("is complex, and does not fit {}", name_of(type)));
    literal.load =
        Literal::holding({in_type(operand.values, type), std::move(operand.pattern)}).load;
  }
  return c;
}

/// Beside a short type, an operand or a binary result keeps its own where rounding it would change
/// the question.
Case with_wider_types(ScalarType type, Case c, const Operand& result) {
  const auto keep_type = [&](const std::string& name, const Operand& operand) {
    const ScalarType own = operand.values.type;
    const bool may_differ = is_short(type) && declares(*c.operation, contract::type_key(name));
    if (may_differ && !is_complex(own) && is_integer(own) == is_integer(type) && own != type &&
        (is_integer(own) || size_of(type) == 1 || !may_be_of(operand, type)))
      c.parameters.values.emplace(contract::type_key(name), std::string(name_of(own)));
  };
  for (const auto& [name, source] : c.sources) {
    const std::shared_ptr<const Operand> operand = std::get<Literal>(source).load();
    if (c.operation->formula || !operand->digits) keep_type(name, *operand);
  }
  if (!result.digits && result.values.type != ScalarType::F64) keep_type(contract::kResult, result);
  return c;
}

}  // namespace

TypedVerdict judged_in(ScalarType type, const FileCase& given, const Operand& result,
                       const Habits& habits) {
  const bool by_float = is_short(type) && !contains(given.written().operation->types, type);
  const NamedCase named =
      by_float ? given.named(with_operands_rounded_to(type, given.written()), ScalarType::F32)
               : given.named(with_wider_types(type, given.written(), result), type);
  TypedVerdict judgement{type, named, PosedCase(named.content, habits)};
  std::optional<ScalarType> narrowed_to = by_float ? std::optional(type) : std::nullopt;
  const ScalarType stored = component_of(result.values.type);
  if (!is_integer(stored) &&
      traits_of(stored).digits < traits_of(narrowed_to.value_or(judgement.posed.type())).digits)
    narrowed_to = stored;
  judgement.verdict = verdict_on_saved(named.content, judgement.posed, result, narrowed_to);
  return judgement;
}

}  // namespace vclcheck
